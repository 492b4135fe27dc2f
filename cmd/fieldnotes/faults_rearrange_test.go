//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFaultKilledMoveOrMergeLosesNoText(t *testing.T) {
	for name, args := range map[string][]string{
		"rename":  {"note", "mv", "old", "deep/new"},
		"to user": {"note", "mv", "old", "--user"},
		"merge":   {"note", "merge", "keep", "old"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKiller(newUser(t))
			k.mayTalk = slices.Contains(args, "--user") // a patch that changes stores gets a warning
			mine := filepath.Join(k.home, ".local/share/fieldnotes")
			k.store = filepath.Join(k.home, "project/.fieldnotes")
			k.prepare = func(cmd *exec.Cmd) { // found, not named, so that the user's store is joined
				cmd.Args, cmd.Dir = append(cmd.Args[:1], cmd.Args[3:]...), filepath.Dir(k.store)
			}
			for k.kills < killsPerKind {
				k.must(os.RemoveAll(k.store))
				k.must(os.RemoveAll(mine))
				k.writeLinkedPatch()
				k.survives(args...)
				k.holdsEachText("after a kill", false, k.store, mine)
				// If the note is gone already, only INDEX.md was left to do.
				if _, err := os.Stat(filepath.Join(k.store, "notes/old.md")); err == nil {
					result[struct{}](k.user, "", args...)
				}
				k.holdsEachText("after a second run", true, k.store, mine)
				if out := k.run("", "lint"); !strings.Contains(out.stdout, " 0 errors, 0 warnings") {
					t.Fatalf("%+v", out)
				}
			}
		})
	}
}

func (u *user) writeLinkedPatch() {
	const head = "---\ntitle: T\ndate: 2026-03-03\nsummary: S\n%s---\n"
	patch := fmt.Sprintf(head, "id: old\ntype: patch\npatch_kind: bugfix\n")
	u.write("notes/old.md", patch+"oldword ![](img/a.png) [on](keep.md)\n")
	u.write("notes/old.checks.json", `{"editions": [{"targets": [{"file": "f", "contains": ["checksword = 1"]}]}]}`)
	u.write("notes/img/a.png", "imageword")
	u.write("notes/keep.md", fmt.Sprintf(head, "")+"keepword\n")
	u.write("notes/linker.md", fmt.Sprintf(head, "")+"linkerword [it](old.md) [[old]]\n")
	u.write("reviews/r/notes.json", `{"format": "umtool-notes", "version": 1,
		"subject": {"kind": "document", "path": "notes/old.md"},
		"notes": [{"id": "n_1", "status": "open", "author": "operator", "text": "reviewword",
			"anchor": {"kind": "whole"}}]}`)
}

// holdsEachText looks at the files that a search reads, and so not in the trash.
func (u *user) holdsEachText(when string, onlyOnce bool, stores ...string) {
	u.Helper()
	var all strings.Builder
	for _, store := range stores {
		for _, folder := range []string{"notes", "reviews"} {
			files, _ := contents(filepath.Join(store, folder)) // a store may lack one
			for name, text := range files {
				if !strings.HasSuffix(name, ".tmp") {
					all.WriteString(text)
				}
			}
		}
	}
	for _, word := range []string{"oldword", "checksword", "imageword", "keepword", "linkerword", "reviewword"} {
		if count := strings.Count(all.String(), word); count == 0 || onlyOnce && count > 1 {
			u.Fatalf("%s, %s is there %d times", when, word, count)
		}
	}
}
