package workspace

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/sys/safefile"
)

// ignoreList says whose failures are never kept. Each entry of the setting counts both as a folder and as a command
// pattern: to keep too little is the smaller harm.
type ignoreList []ignored

type ignored struct {
	folders []string
	command func() *regexp.Regexp
}

// newIgnoreList reads the entries of the settings file in dir.
func newIgnoreList(entries []string, dir string) (list ignoreList) {
	for _, entry := range entries {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		folders := []string{Expand(entry, dir)}
		if filepath.Base(dir) == ProjectFolder && filepath.IsLocal(entry) {
			folders = append(folders, Expand(entry, filepath.Dir(dir)))
		}
		list = append(list, ignored{folders, sync.OnceValue(func() *regexp.Regexp { return commandPattern(entry) })})
	}
	return list
}

// commandPattern matches a command line that has the entry's words anywhere, so also after `sudo` or `&&`.
func commandPattern(entry string) *regexp.Regexp {
	const edge = `[\s;&|()<>/\\'"` + "`]"
	words := strings.Fields(entry)
	for i, word := range words {
		words[i] = strings.ReplaceAll(regexp.QuoteMeta(word), `\*`, ".*")
	}
	return regexp.MustCompile(`(?s)(^|` + edge + `)` + strings.Join(words, `['"]?\s+['"]?`) + `($|` + edge + `)`)
}

func (list ignoreList) covers(dir, command string) bool {
	return slices.ContainsFunc(list, func(entry ignored) bool {
		holds := func(folder string) bool { return isAtOrBelow(folder, dir) }
		return entry.command().MatchString(command) || dir != "" && slices.ContainsFunc(entry.folders, holds)
	})
}

// isAtOrBelow goes by both paths as they are spelled, and as they really are. The folder may be a glob.
func isAtOrBelow(folder, dir string) bool {
	folders := []string{folder, safefile.Real(folder)}
	for _, start := range []string{filepath.Clean(dir), safefile.Real(dir)} {
		for at, below := start, ""; at != below; at, below = filepath.Dir(at), at {
			fits := func(pattern string) bool {
				matched, _ := filepath.Match(pattern, at) // what is no glob is a plain name
				return matched || pattern == at
			}
			if slices.ContainsFunc(folders, fits) {
				return true
			}
		}
	}
	return false
}
