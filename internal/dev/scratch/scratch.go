// Package scratch gives tests a temporary folder with nothing above it that fieldnotes would find.
package scratch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// soughtAbove are the names that fieldnotes looks for in every folder above the working one.
var soughtAbove = []string{".git", ".fieldnotes", "transcripts/sites"}

// Run runs the tests with such a folder as the one for temporary files, and returns their exit code.
func Run(tests func() int) int {
	dir, err := makeInOneOf(os.TempDir(), "/tmp", "/var/tmp")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"TMPDIR", "GOTMPDIR", "TMP"} {
		_ = os.Setenv(name, dir) // only a bad name fails
	}
	return tests()
}

func makeInOneOf(places ...string) (string, error) {
	var obstacles []string
	for _, place := range places {
		resolved, err := filepath.EvalSymlinks(place)
		if err != nil {
			continue
		}
		if stray := strayAbove(resolved); stray != "" {
			obstacles = append(obstacles, stray)
			continue
		}
		return os.MkdirTemp(resolved, "fn")
	}
	return "", fmt.Errorf("the tests would find %s; set TMPDIR to a folder outside any repository or store",
		strings.Join(obstacles, " or "))
}

func strayAbove(start string) string {
	for dir, below := start, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		for _, name := range soughtAbove {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}
