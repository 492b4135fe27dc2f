package store

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fieldnotes/internal/safefile"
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

// Nearest returns the folder called name at or above the working directory, or "".
func Nearest(name string) string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	for !isDir(filepath.Join(dir, name)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return filepath.Join(dir, name)
}

// IndexFile returns where the store's index is cached, or "" if the user has no cache folder.
// Folders named by --include get an index of their own, so that a call without the flag does
// not throw their entries away.
func (s *Store) IndexFile() string {
	if named := os.Getenv("FIELDNOTES_INDEX"); named != "" {
		return Expand(named, "")
	}
	cache, err := userDir("XDG_CACHE_HOME", os.UserCacheDir)
	if err != nil {
		return ""
	}
	key := append([]string{safefile.Real(s.Dir)}, slices.Sorted(slices.Values(s.flagInclude))...)
	return filepath.Join(cache, "fieldnotes", shortHash(key...)+".db")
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

func userSettingsFile() string { return userFile(settingsFile) }
