package gitignore

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
)

// Folder is the rules for what one folder holds. As for git and rg, rules count only within a repository, and a
// repository inside another has only its own. A nil *Folder ignores nothing.
type Folder struct {
	// cut is the folder's path below the root, and a slash.
	dir, cut     string
	rules        *Rules
	inRepository bool
	excludesFile func() string
}

// At returns the Folder for the root of a walk.
func At(root string) *Folder {
	f := &Folder{dir: safefile.Real(root), excludesFile: sync.OnceValue(func() string { return excludesFile(root) })}
	if git.WorkTree(f.dir) != "" {
		f.rules, f.inRepository = Inherited(f.dir, f.excludesFile()).WithFolder(f.dir, ""), true
	}
	return f
}

// Enter returns the Folder for one of its subfolders.
func (f *Folder) Enter(name string) *Folder {
	if f == nil {
		return nil
	}
	inner := *f
	inner.dir, inner.cut = filepath.Join(f.dir, name), f.cut+name+"/"
	if _, err := os.Lstat(filepath.Join(inner.dir, ".git")); err == nil {
		inner.rules, inner.inRepository = ofRepository(inner.dir, f.excludesFile(), inner.cut, ""), true
	}
	if inner.inRepository {
		inner.rules = inner.rules.WithFolder(inner.dir, inner.cut)
	}
	return &inner
}

// Match returns the rule by which git ignores one of the folder's entries, or nil.
func (f *Folder) Match(name string, isFolder bool) *Rule {
	if f == nil || f.rules == nil {
		return nil
	}
	return f.rules.Match(f.cut+name, name, isFolder)
}

// UsualExcludesFile is the user's own ignore file where git's settings name none.
func UsualExcludesFile() string { return userGitFile("ignore") }

func userGitFile(name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", name)
}

// excludesFile runs git only if the user's settings mention such a file, since every search waits for it.
func excludesFile(dir string) string {
	home, _ := os.UserHomeDir()
	for _, settings := range []string{filepath.Join(home, ".gitconfig"), userGitFile("config")} {
		data, _ := safefile.Read(settings) // settings that cannot be read name no file
		if bytes.Contains(bytes.ToLower(data), []byte("excludesfile")) {
			return cmp.Or(git.ExcludesFile(context.Background(), dir), UsualExcludesFile())
		}
	}
	return UsualExcludesFile()
}
