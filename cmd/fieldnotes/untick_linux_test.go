package main

import (
	"strings"
	"testing"
)

func TestAtATerminalStepsCanBeLeftOutOfANote(t *testing.T) {
	u := shellUser(t, "bash")
	c := chat{user: u, id: "one", dir: u.home}
	c.ran("python3 fire.py", 1, "ModuleNotFoundError: No module named 'glaze'")
	c.ran("apt-get install glaze-dev && pip install glaze && python3 fire.py", 0, "")
	s := u.open(binary, "--store", u.store, "new", "--last", "Glaze")
	if shown := s.await("keep all: "); !strings.Contains(shown, "[x] 2  $ pip install glaze") {
		t.Fatalf("it shows %s", shown)
	}
	s.press("3\r")
	s.await("keep all: ")
	s.press("1\r")
	if code := s.exitCode(); code != 0 {
		t.Fatalf("it ended with %d: %s", code, s.text())
	}
	if note := u.run("", "show", "glaze").stdout; !strings.Contains(note, "pip install glaze") || strings.Contains(note, "apt-get") {
		t.Errorf("the note is %s", note)
	}
}
