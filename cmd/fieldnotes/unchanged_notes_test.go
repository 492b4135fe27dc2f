package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fieldnotes/internal/index"
)

// indexedNotes gives a store of two notes whose stamps the index trusts, and returns the index's file.
func (u *user) indexedNotes() string {
	file := filepath.Join(u.home, "index.db")
	u.env = append(u.env, "FIELDNOTES_INDEX="+file)
	u.write("notes/a.md", "---\ntitle: A | one\ndate: 2026-03-03\narea: mail\nsummary: First\n---\n")
	u.write("notes/b.md", "---\ntitle: Old\ntype: other\n---\n")
	for tries := 0; len(index.PeekNotes(file)) < 2 || anyUntrusted(index.PeekNotes(file)); tries++ {
		if tries == 100 {
			u.Fatal("the index does not come to know the notes")
		}
		time.Sleep(30 * time.Millisecond)
		result[struct{}](u, "", "reindex")
	}
	return file
}

func anyUntrusted(memory index.Memory) bool {
	for _, known := range memory {
		if known.Stamp == 0 {
			return true
		}
	}
	return false
}

// makePatch changes b's title and type, but not its size or its time.
func (u *user) makePatch() {
	before, err := os.Stat(filepath.Join(u.store, "notes/b.md"))
	u.must(err)
	u.must(os.Chtimes(u.write("notes/b.md", "---\ntitle: New\ntype: patch\n---\n"), before.ModTime(), before.ModTime()))
}

func (u *user) seesThePatch() {
	u.Helper()
	if out := u.run("", "check"); out.code != 3 || !strings.Contains(out.stdout, "UNKNOWN (bad_checks)  b") {
		u.Errorf("check gave %+v", out)
	}
	if out := u.run("", "brief"); out.stdout != "patch b is UNKNOWN: New\n" {
		u.Errorf("brief gave %+v", out)
	}
}

func TestStaleIndexHidesNoPatchAndNoEdit(t *testing.T) {
	u := newUser(t)
	u.indexedNotes()
	u.makePatch()
	u.seesThePatch()
	result[struct{}](u, "", "new", "--title", "C", "--summary", "Third")
	written := u.read("INDEX.md")
	result[struct{}](u, "", "reindex", "--full")
	if fromFiles := u.read("INDEX.md"); written != fromFiles || !strings.Contains(written, "[New]") {
		t.Errorf("new wrote\n%s\nbut the files give\n%s", written, fromFiles)
	}
}

func TestBusyIndexHoldsUpNoCheckAndNoWrite(t *testing.T) {
	u := newUser(t)
	busy, err := sql.Open("sqlite", index.Source(u.indexedNotes(), "_txlock=exclusive"))
	u.must(err)
	t.Cleanup(func() { u.must(busy.Close()) })
	tx, err := busy.Begin()
	u.must(err)
	t.Cleanup(func() { u.must(tx.Rollback()) })
	u.makePatch()
	u.seesThePatch()
	if out := u.run("", "set", "a", "area=queue"); out.code != 0 || out.stderr != "" {
		t.Errorf("set gave %+v", out)
	}
	catalogue := u.read("INDEX.md")
	if !strings.Contains(catalogue, "| queue |") || !strings.Contains(catalogue, "[New]") {
		t.Errorf("INDEX.md is\n%s", catalogue)
	}
}
