package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fieldnotes/internal/index"
)

// ballast is enough notes for their facts to be worth keeping.
const ballast = 20

// indexedNotes gives a store of notes that the index knows with their facts, and returns the index's file.
func (u *user) indexedNotes() string {
	file := filepath.Join(u.home, "index.db")
	u.env = append(u.env, "FIELDNOTES_INDEX="+file)
	u.write("notes/a.md", "---\ntitle: A | one\ndate: 2026-03-03\narea: mail\nsummary: First\n---\n[[Old]]\n")
	u.write("notes/b.md", "---\ntitle: Old\ntype: other\n---\n")
	for i := range ballast {
		u.write(fmt.Sprintf("notes/old/%d.md", i), fmt.Sprintf("---\ntitle: Ballast %d\n---\n", i))
	}
	letStampsSettle()
	for _, args := range [][]string{{"reindex"}, {"lint"}, {"show", "b"}} {
		u.run("", args...)
	}
	var subjects int
	u.must(index.Peek(file, 0, func(tx index.Tx) error { return tx.Get(&subjects, `SELECT count(DISTINCT subject) FROM facts`) }))
	if subjects != 3 {
		u.Fatalf("the index has the facts of %d subjects", subjects)
	}
	return file
}

// letStampsSettle waits until what was just written is no longer read again as a matter of course.
func letStampsSettle() { time.Sleep(30 * time.Millisecond) }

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

func TestKeptFactsNeverChangeAnAnswer(t *testing.T) {
	u := newUser(t)
	file := u.indexedNotes()
	answers := func() (all string) {
		for _, args := range [][]string{{"lint"}, {"show", "b"}, {"check"}, {"brief"}, {"doctor"}} {
			all += fmt.Sprintln(u.run("", append(args, "--json")...))
		}
		return all
	}
	before := answers()
	u.makePatch()
	letStampsSettle()
	want := answers()
	if !strings.Contains(before, `"backlinks":[{"id":"a"`) || !strings.Contains(want, "nothing is called [[Old]]") {
		t.Fatalf("before the edit:\n%s\nand after it:\n%s", before, want)
	}
	for _, harm := range []string{
		`UPDATE facts SET notes = substr(notes, 1, 20)`,
		`UPDATE facts SET notes = unhex(replace(hex(notes), hex('New'), hex('Old')))`,
		`DELETE FROM facts`,
	} {
		u.must(index.Amend(file, 0, func(tx index.Tx) error { return tx.Exec(harm) }))
		if got := answers(); got != want {
			t.Errorf("after %s:\n%s\nwant\n%s", harm, got, want)
		}
	}
	u.must(errors.Join(os.Remove(file), os.Mkdir(file, 0o755)))
	if out := u.run("", "set", "a", "area=queue"); out.code != 0 || out.stderr != "" {
		t.Errorf("with an index that cannot be written, set gave %+v", out)
	}
	u.seesThePatch()
}

func TestDoctorChecksTheIndexAgainOnceItHasChanged(t *testing.T) {
	u := newUser(t)
	file := u.indexedNotes()
	isHealthy := func() bool {
		letStampsSettle()
		return strings.Contains(u.run("", "doctor", "--json").stdout, `"healthy":true,"detail":""`)
	}
	if first, second := isHealthy(), isHealthy(); !first || !second {
		t.Fatal("a new index is not healthy")
	}
	database, err := sql.Open("sqlite", index.Source(file, ""))
	u.must(err)
	_, err = database.Exec(`UPDATE texts SET text = upper(text)`)
	u.must(errors.Join(err, database.Close()))
	if isHealthy() {
		t.Error("the damage was not noticed")
	}
}

func TestNewMirrorsWhatItsCatalogueListed(t *testing.T) {
	u := newUser(t)
	u.indexedNotes()
	u.write("notes/sub/by-hand.md", "# Spool lock is held\n")
	u.write("notes/a.checks.json", `"LOCAL_RETRY"`)
	u.must(os.Remove(filepath.Join(u.store, "notes/b.md")))
	leftover := u.write("notes/.fieldnotes-CRASH.tmp", "half")
	letStampsSettle()
	recorded := result[struct{ Similar []hit }](u, "", "new", "--title", "Spool lock is held", "--summary", "Spool")
	if len(recorded.Similar) != 1 || recorded.Similar[0].ID != "sub/by-hand" {
		t.Errorf("the similar notes are %+v", recorded.Similar)
	}
	if report := result[struct{ Added, Updated, Removed, Unchanged int }](u, "", "reindex"); report.Unchanged != 3+ballast ||
		report.Added+report.Updated+report.Removed != 0 {
		t.Errorf("new left this to do: %+v", report)
	}
	if _, err := os.Stat(leftover); err == nil {
		t.Error("a crashed writer's file was not swept up")
	}
}
