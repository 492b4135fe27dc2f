package workspace

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// Expand makes path absolute: "~" is the home folder, and a relative path starts at base, or at
// the working directory if base is empty. An empty path stays empty.
func Expand(path, base string) string {
	if path == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			path = home + rest
		}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// workDir returns the folder that the caller named, or the process's own if that one is gone.
func workDir(named string) string {
	here, _ := os.Getwd()
	if named == "" || named == here || !safefile.IsDir(named) || safefile.Real(named) == safefile.Real(here) {
		return here
	}
	return safefile.Real(named)
}

// Abs is Expand from the working folder.
func (ws *Workspace) Abs(path string) string { return Expand(path, ws.WorkDir) }

// InProject reports whether the store lives inside a project, and so travels with it.
func (ws *Workspace) InProject() bool { return filepath.Base(ws.Dir) == ProjectFolder }

// NoteRoots returns the store's notes folder, then the included folders.
func (ws *Workspace) NoteRoots() []records.Root {
	return records.NoteRoots(ws.Dir, ws.Settings.Include)
}

// PlansDir returns the folder of the plans, which may lie outside the store and need not exist.
func (ws *Workspace) PlansDir() string {
	return cmp.Or(ws.Settings.plansDir, ws.Path(records.PlansFolder))
}

// ReviewFolders returns the store's reviews folder, SITES and REPORTS.
func (ws *Workspace) ReviewFolders() records.ReviewRoots {
	sites := ws.Abs(os.Getenv("SITES_DIR"))
	if transcripts := os.Getenv("TRANSCRIPTS_DIR"); sites == "" && transcripts != "" {
		sites = filepath.Join(ws.Abs(transcripts), "sites")
	}
	sites = cmp.Or(sites, ws.Settings.sitesDir)
	if sites == "" {
		sites = ws.nearest(filepath.Join("transcripts", "sites"))
	}
	reports := cmp.Or(ws.Abs(os.Getenv("REPORTS_DIR")), ws.Settings.reportsDir)
	return records.ReviewRoots{Documents: ws.Path(records.ReviewsFolder), Sites: sites, Reports: reports}
}

// nearest returns the folder called name at or above the working folder, or "".
func (ws *Workspace) nearest(name string) string { return nearestTo(ws.WorkDir, name) }

func nearestTo(start, name string) string {
	for dir, below := start, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		// A link that is refused counts, or another store would silently stand in for it.
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return path
		}
	}
	return ""
}

// indexFile returns where the store's index is cached, or "" if the user has no cache folder.
// Folders named by --include get an index of their own, so that a call without the flag does
// not throw their entries away. So does a store together with the user's.
func (ws *Workspace) indexFile(flagInclude []string) string {
	if named := os.Getenv("FIELDNOTES_INDEX"); named != "" {
		return ws.Abs(named)
	}
	key := append([]string{safefile.Real(ws.Dir)}, slices.Sorted(slices.Values(flagInclude))...)
	if user := ws.user.joined; user != nil {
		key = append(key, records.UserStore, user.Dir)
	}
	return cacheFile(shortHash(key...) + ".db")
}

// cacheFile returns the path of a file in the user's fieldnotes cache folder, or "".
func cacheFile(name string) string {
	dir, err := userDir("XDG_CACHE_HOME", os.UserCacheDir)
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "fieldnotes", name)
}

func shortHash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// userDir honours an XDG variable on every system.
func userDir(variable string, fallback func() (string, error)) (string, error) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir, nil
	}
	return fallback()
}

func userDataDir() (string, error) {
	return userDir("XDG_DATA_HOME", func() (string, error) {
		if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
			return os.UserConfigDir()
		}
		home, err := os.UserHomeDir()
		return filepath.Join(home, ".local", "share"), err
	})
}

// userFile returns the path of a file in the user's own fieldnotes settings folder, or "".
func userFile(name string) string {
	dir, err := userDir("XDG_CONFIG_HOME", os.UserConfigDir)
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "fieldnotes", name)
}
