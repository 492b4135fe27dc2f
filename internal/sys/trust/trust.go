// Package trust says which projects this user has vouched for. Any other may have come from a stranger.
//
// A project is a folder that holds a store. Trust in it has two halves: a record among the user's settings, which a
// clone cannot bring, and an empty file with a random name in the project, which the record names. That file is where
// git does not look, so another repository that later lies at the same path lacks it. Paths given to this package
// are real ones, without links.
package trust

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/gitdir"
)

const (
	// StoreFolder is the name of a store that lives inside a project.
	StoreFolder = ".fieldnotes"
	// LocalFolder is the part of a store that belongs to one machine.
	LocalFolder = "local"

	tokenPrefix = "fieldnotes-trust-"
)

// ProjectOf returns the nearest project at or above dir, or "".
func ProjectOf(dir string) string {
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if _, err := os.Lstat(filepath.Join(dir, StoreFolder)); err == nil {
			return dir
		}
	}
	return ""
}

// Encloses reports whether path is part of the project. What lies in .git is not: writing there runs commands.
func Encloses(project, path string) bool {
	rel, err := filepath.Rel(project, path)
	isGit := func(name string) bool { return strings.EqualFold(name, ".git") }
	return err == nil && filepath.IsLocal(rel) && !slices.ContainsFunc(strings.Split(rel, string(filepath.Separator)), isGit)
}

// Granted reports whether the user has vouched for the project, or for the same place in the main checkout of its git
// worktree. The home folder is the user's own.
func Granted(project string) bool {
	if isRecorded(project) || isHome(project) {
		return true
	}
	top := gitdir.Top(project)
	if top == "" {
		return false
	}
	main := gitdir.MainCheckout(top)
	return main != "" && isRecorded(filepath.Join(main, strings.TrimPrefix(project, top)))
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir() // without one, nothing is it
	home, err := filepath.EvalSymlinks(home)
	return err == nil && home == dir
}

func isRecorded(project string) bool {
	record, _ := os.ReadFile(recordOf(project)) // without it, there is no token
	token, _, _ := strings.Cut(string(record), "\n")
	return strings.HasPrefix(token, tokenPrefix) && slices.ContainsFunc(tokenFolders(project), func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, token))
		return err == nil
	})
}

// tokenFolders starts with the better place, which `git clean` spares. A project may have become a repository since.
func tokenFolders(project string) []string {
	local := filepath.Join(project, StoreFolder, LocalFolder)
	if info, err := os.Lstat(filepath.Join(project, ".git")); err == nil && info.IsDir() {
		return []string{filepath.Join(project, ".git"), local}
	}
	return []string{local}
}

// recordOf returns "" for a user without a settings folder.
func recordOf(project string) string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		dir, _ = os.UserConfigDir()
	}
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "fieldnotes", "trusted", fmt.Sprintf("%.12x", sha256.Sum256([]byte(project))))
}

// Grant records that the user vouches for the project. If it is cut short, the project is not trusted.
func Grant(project string) error {
	if isRecorded(project) {
		return nil
	}
	record, token := recordOf(project), tokenPrefix+rand.Text()
	if record == "" {
		return errors.New("you have no settings folder to record it in; set HOME")
	}
	if err := write(filepath.Join(tokenFolders(project)[0], token), ""); err != nil {
		return err
	}
	return write(record, token+"\n"+project+"\n")
}

func write(path, text string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w; check the folder's permissions", filepath.Dir(path), fault.Cause(err))
	}
	return nil
}

// Refusal is the error for something that an untrusted project may not do.
type Refusal struct {
	Project string
	// What names the link or setting, and says what it does.
	What string
}

func (r Refusal) Error() string {
	return fmt.Sprintf("%s; if you trust the project, run `fieldnotes init` in %s", r.What, r.Project)
}

// Unwrap says that the message has its next step.
func (r Refusal) Unwrap() error { return fault.Advised(r.Error()) }
