package watched

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/sys/tree"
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

// wakers is the file that lists what the reporter is to be started for, if it changes.
func (f folder) wakers() string { return f.path("wakers") }

// WakeOn is the reporter's last word: it is to be started after any command that changes one of these files.
func WakeOn(socket string, files tree.Watch) error {
	list, err := json.Marshal(files)
	if err != nil {
		return err
	}
	return os.WriteFile(folder(filepath.Dir(socket)).wakers(), list, 0o600)
}

// isWoken is false for a list that is just being written, since its reporter has only just looked.
func (f folder) isWoken() bool {
	var files tree.Watch
	list, err := os.ReadFile(f.wakers())
	return err == nil && json.Unmarshal(list, &files) == nil && files.HasChanged()
}
