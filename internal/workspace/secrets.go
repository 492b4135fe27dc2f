package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/textfile"
)

// knownSecrets holds a func() secret.Known for each folder that has been asked about.
type knownSecrets struct{ byFolder sync.Map }

// Secrets returns the values that must be neither stored nor sent: those of the environment, and those
// in the .env files of the project in which the caller works.
func (ws *Workspace) Secrets() secret.Known { return ws.SecretsAt(ws.WorkDir) }

// SecretsAt is Secrets for work in another folder. The files are read once for each opening of the store.
func (ws *Workspace) SecretsAt(dir string) secret.Known {
	read, _ := ws.secrets.byFolder.LoadOrStore(dir, sync.OnceValue(func() secret.Known {
		const longestDotenv = 256 << 10
		known := secret.Known{}.WithEnvironment(os.Environ())
		for _, path := range ws.dotenvFiles(dir) {
			data, err := safefile.ReadUpTo(path, longestDotenv)
			if err == nil { // a virtual environment's folder may be called .env too
				known = known.WithDotenv(filepath.Base(path), textfile.Read(data))
			}
		}
		return known
	}))
	return read.(func() secret.Known)()
}

// dotenvFiles looks from dir up to its repository's top, and in the store's project.
func (ws *Workspace) dotenvFiles(dir string) (paths []string) {
	var folders, tops []string
	if dir != "" {
		folders = append(folders, dir)
		top := gitdir.Top(dir)
		for top != "" && len(dir) > len(top) {
			dir = filepath.Dir(dir)
			folders = append(folders, dir)
		}
		tops = append(tops, top)
	}
	if ws.InProject() {
		folders, tops = append(folders, filepath.Dir(ws.Dir)), append(tops, filepath.Dir(ws.Dir))
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		levels := 0
		if slices.Contains(tops, folder) {
			levels = 1 // its parts, such as api/, have their own
		}
		paths = append(paths, dotenvFilesIn(folder, levels)...)
	}
	return paths
}

func dotenvFilesIn(folder string, levels int) (paths []string) {
	const mostParts = 60
	entries, _ := safefile.ReadDir(folder) // what cannot be read, a command cannot have printed
	parts := 0
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case !entry.IsDir() && secret.IsDotenv(name):
			paths = append(paths, filepath.Join(folder, name))
		case entry.IsDir() && levels > 0 && parts < mostParts && !strings.HasPrefix(name, ".") && name != "node_modules":
			paths = append(paths, dotenvFilesIn(filepath.Join(folder, name), levels-1)...)
			parts++
		}
	}
	return paths
}
