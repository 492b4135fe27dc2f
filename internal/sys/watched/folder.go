package watched

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// folder is a watcher's private folder. Its name holds the watcher's process id.
type folder string

func newFolder() (folder, error) {
	pattern := fmt.Sprintf("fieldnotes-%d-", os.Getpid())
	// Unlike the folder for temporary files, this one is not swept while a terminal stays open.
	dir, err := os.MkdirTemp(os.Getenv("XDG_RUNTIME_DIR"), pattern)
	if err != nil {
		dir, err = os.MkdirTemp("", pattern)
	}
	if err != nil {
		return "", fmt.Errorf("no folder can be made for its hooks: %w; check TMPDIR", err)
	}
	dir, err = filepath.Abs(dir)
	return folder(dir), err
}

// isOf reports whether this is the folder of the watcher with that process id.
func (f folder) isOf(pid int) bool {
	return strings.HasPrefix(filepath.Base(string(f)), "fieldnotes-"+strconv.Itoa(pid)+"-")
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// token is the file that holds the token of the marks.
func (f folder) token() string { return f.path("token") }

// verdicts is the pipe from which a prompt learns whether to start the reporter.
func (f folder) verdicts() string { return f.path("verdicts") }

// socket is where the reporter gets the command that has ended.
func (f folder) socket() string { return f.path("socket") }

func (f folder) reporter(words []string) []string { return append(slices.Clone(words), f.socket()) }
