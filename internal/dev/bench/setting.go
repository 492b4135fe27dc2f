package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// scratchNote is in the name of each note that a race writes.
const scratchNote = "bench-scratch"

// setting is one generated store, with its indexes and its git repository beside it.
type setting struct{ binary, dir string }

func (s setting) path(name string) string { return filepath.Join(s.dir, name) }

func (s setting) fieldnotes(args ...string) []string {
	return append([]string{s.binary, "--store", s.path("store")}, args...)
}

func (s setting) git(args ...string) []string {
	return append([]string{"git", "-C", s.path("store/notes"), "--git-dir", s.path("git"), "--work-tree", "."}, args...)
}

// prepare makes the store, unless an earlier run has, and indexes it.
func (s setting) prepare(notes int) error {
	if err := os.Setenv("FIELDNOTES_INDEX", s.path("cache/index.db")); err != nil {
		return err
	}
	if _, err := os.Stat(s.path("ready")); err != nil {
		if err := s.generate(notes); err != nil {
			return err
		}
	}
	return errors.Join(s.removeScratchNotes(), runAll("", s.fieldnotes("reindex")))
}

func (s setting) generate(notes int) error {
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	commit := s.git("-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.com",
		"commit", "-qm", "notes")
	// In a process of its own: a child's peak memory is never reported below its parent's.
	generate := []string{os.Args[0], "-generate", fmt.Sprint(notes), "-dir", s.path("store")}
	if err := runAll("", generate, s.git("init", "-q"), s.git("add", "."), commit); err != nil {
		return err
	}
	return os.WriteFile(s.path("ready"), nil, 0o644)
}

func (s setting) emptyCache() error {
	return errors.Join(os.RemoveAll(s.path("cache")), os.RemoveAll(s.path("peer.db")))
}

// editMark returns a word that the scratch note holds after one edit and no other.
func editMark(edit int) string { return fmt.Sprint("edit", 1_000_000+edit) }

var edits int

func (s setting) edit() error {
	edits++
	text := fmt.Appendf(nil, "# %s\n\n%s\n", editMark(edits), paste)
	return os.WriteFile(s.path("store/notes/"+scratchNote+".md"), text, 0o644)
}

// settle lets the index come to trust what was just written, so that the next command does not pay for the last.
func (s setting) settle() error {
	time.Sleep(30 * time.Millisecond)
	return runAll("", s.fieldnotes("search", twoWords))
}

func (s setting) removeScratchNotes() error {
	entries, err := filepath.Glob(s.path("store/notes/*" + scratchNote + "*"))
	for _, path := range entries {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
