package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// editing runs a command at a terminal, with a shell script for an editor.
func (u *user) editing(script string, args ...string) *screen {
	u.put("editor", "#!/bin/sh\n"+script+"\n")
	u.env = append(u.env, "EDITOR="+filepath.Join(u.home, "editor"), "TMPDIR="+u.home)
	return u.open(append([]string{binary, "--store", u.store}, args...)...)
}

// keptText returns the text in the file that a refusal names.
func (s *screen) keptText() string {
	s.Helper()
	s.await("your text is kept in ")
	text, err := os.ReadFile(regexp.MustCompile(`\S+\.md`).FindString(s.await("\n")))
	s.must(err)
	return string(text)
}

func TestKeysThatTheEditorAnswersCostNoEdit(t *testing.T) {
	for name, args := range map[string][]string{
		"edit": {"edit", "lock"}, "new": {"new"}, "new with a title": {"new", "--title", "T", "--summary", "S"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write("notes/lock.md", lockNote)
			s := u.editing(`trap '' INT QUIT; echo typing; read -r line; printf '# T\n%s\n' "$line" >"$1"`, args...)
			s.await("typing")
			s.press("\x03\x1c")
			s.press("zebra\r")
			if code := s.exitCode(); code != 0 || len(u.search("zebra").Notes) != 1 {
				t.Errorf("exit %d, and the edit is lost", code)
			}
		})
	}
}

func TestEditorEndedByCtrlCLeavesItsTextAndSaysWhere(t *testing.T) {
	u := newUser(t)
	u.write("notes/lock.md", lockNote)
	s := u.editing(`echo zebra >>"$1"; echo typing; read -r line`, "edit", "lock")
	s.await("typing")
	s.press("\x03")
	if !strings.Contains(s.keptText(), "zebra") || s.exitCode() != 1 || u.read("notes/lock.md") != lockNote {
		t.Errorf("the note is %q", u.read("notes/lock.md"))
	}
}

func TestNewAloneTakesTitleAndBodyFromTheEditor(t *testing.T) {
	u := newUser(t)
	for _, unchanged := range []string{"true", `: >"$1"`} {
		s := u.editing(unchanged, "new")
		if s.await("Nothing was recorded."); s.exitCode() != 0 {
			t.Errorf("%s: it failed", unchanged)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(u.home, "fieldnotes-*")); left != nil {
		t.Errorf("%q are left", left)
	}
	s := u.editing(`echo zebra >>"$1"`, "new")
	if s.await("title"); !strings.Contains(s.keptText(), "zebra") || s.exitCode() != 1 {
		t.Error("the text without a title is lost")
	}
	if files, _ := contents(u.store); len(files) > 0 {
		t.Errorf("the store has %q", files)
	}
	u.editing(`sed -i '1s/$/Spool lock/' "$1"; echo zebra >>"$1"`, "new").exitCode()
	if found := u.search("zebra").Notes; len(found) != 1 || found[0].Title != "Spool lock" {
		t.Errorf("the notes are %+v", found)
	}
}
