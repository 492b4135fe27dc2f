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

// responses is the pipe from which a prompt learns whether to start the reporter.
func (f folder) responses() string { return f.path("responses") }

// socket is where the reporter gets the command that has ended.
func (f folder) socket() string { return f.path("socket") }

func (f folder) reporter(words []string) []string { return append(slices.Clone(words), f.socket()) }

// wakeList is the file that lists what the reporter is to be started for, if it changes.
func (f folder) wakeList() string { return f.path("wake-list") }

// WakeOn is called by a reporter as it ends. The watcher then starts one after any command that changes one of these files.
func WakeOn(socket string, files tree.Watch) error {
	list, err := json.Marshal(files)
	if err != nil {
		return err
	}
	return os.WriteFile(folder(filepath.Dir(socket)).wakeList(), list, 0o600)
}

// isWoken is false for a list that is just being written, since its reporter has only just looked.
func (f folder) isWoken() bool {
	var files tree.Watch
	list, err := os.ReadFile(f.wakeList())
	return err == nil && json.Unmarshal(list, &files) == nil && files.HasChanged()
}
