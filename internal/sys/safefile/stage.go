package safefile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
)

// TempBeside returns a new name for a temporary file in the folder of path.
func TempBeside(path string) string {
	return filepath.Join(filepath.Dir(path), strings.Replace(TempPattern, "*", rand.Text()[:10], 1))
}

// Stage writes to temp what a rename will make of path, whose owner, mode and ACL it takes. It lets a
// caller write several files in full before it replaces any. If executable is set, it decides that
// part of the mode.
func Stage(temp, path string, data []byte, executable *bool) error {
	if err := MakeDir(filepath.Dir(temp)); err != nil {
		return failed(path, err)
	}
	old, _ := Stat(path) // a new file has the usual mode
	if err := writeSynced(temp, data, access{like: old, likePath: path}); err != nil || executable == nil {
		return failed(path, err)
	}
	info, err := os.Stat(temp)
	if err != nil {
		return failed(path, err)
	}
	mode := info.Mode() & modeBits &^ 0o111
	if *executable {
		mode |= mode & 0o444 >> 2 // whoever may read it
	}
	return failed(path, os.Chmod(temp, mode))
}
