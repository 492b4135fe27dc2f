//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// writeKind is one way to change a store. Each write carries a word of its own.
type writeKind struct {
	name string
	// command may first set up files outside the store.
	command func(u *user, word string) []string
	// proof is a command whose output has the word of every write that was acknowledged.
	proof []string
}

// filler makes a write long enough to be interrupted, and its end shows that a file is whole.
var filler = strings.Repeat("spool lock held\n", 4000) + "the end"

var writeKinds = []writeKind{
	{"new", func(_ *user, word string) []string {
		return []string{"new", "--title", word, "--summary", "S", "--body", filler}
	}, []string{"list"}},
	{"new patch", func(u *user, word string) []string {
		diff := u.write("../"+word+".diff", "--- /dev/null\n+++ b/"+word+"\n@@ -0,0 +1 @@\n+the end\n")
		u.write("../tree/"+word, "the end\n")
		return []string{"new", "--title", word, "--summary", "S", "--body", filler, "--type", "patch", "--patch-kind", "bugfix", "--from-diff", diff}
	}, []string{"check", "--json"}},
	{"set", func(_ *user, word string) []string {
		return []string{"set", "first", word + "=1", "--append", "the end"}
	}, []string{"show", "first", "--json"}},
	{"import", func(u *user, word string) []string {
		u.write("../"+word+"/other-"+word+".md", filler+"\n")
		return []string{"import", filepath.Dir(u.write("../"+word+"/"+word+".md", filler+"\n"))}
	}, []string{"list", "--json"}},
	{"review", func(_ *user, word string) []string {
		return []string{"review", "add", "first", word + " " + filler[:8000]}
	}, []string{"review", "first"}},
	{"journal", func(_ *user, word string) []string {
		return []string{"journal", "append", "--type", "decision", "--text", word + " " + filler[:8000]}
	}, []string{"journal", "tail", "--limit", "1000"}},
	{"canvas", func(u *user, word string) []string {
		u.write("../tree/src/"+word, word)
		return []string{"tool", "canvas_update", `{"ops":[{"op":"add","box":{"id":"` + word + `"}}]}`}
	}, []string{"canvas"}},
	{"history", func(u *user, word string) []string {
		u.write("../tree/VERSION", "1.0-"+word)
		return []string{"doctor", "--changes"}
	}, []string{"history", "--json"}},
}

// atWork gives the user a store with a note, a tree, a plan and a history.
func (u *user) atWork() *user {
	tree := filepath.Dir(u.write("../tree/VERSION", "1.0"))
	u.write("config.jsonc", `{"field-notes": {"core_root": "../tree"}}`)
	u.write("notes/first.md", "---\ntitle: First\n---\n"+filler+"\n")
	result[struct{}](u, fmt.Sprintf(`{"title":"Plan","root":%q,"boxes":[{"id":"a","files":["src"]}]}`, tree), "tool", "canvas_draw", "-")
	result[struct{}](u, "", "doctor", "--changes")
	return u
}

// hasOnlyWholeFiles also holds the order of a patch's files: its checks and diff come first.
func (u *user) hasOnlyWholeFiles() {
	u.Helper()
	files, err := contents(u.store)
	u.must(err)
	for name, text := range files {
		whole := true
		switch stem, isMarkdown := strings.CutSuffix(name, ".md"); {
		case name == "/INDEX.md":
			whole = strings.HasSuffix(text, "|\n")
		case isMarkdown && strings.Contains(text, "\ntype: patch\n"):
			whole = strings.HasSuffix(text, "the end\n") && files[stem+".checks.json"] != "" && files[stem+".patch"] != ""
		case isMarkdown, strings.HasSuffix(name, ".patch"):
			whole = strings.HasSuffix(text, "the end\n")
		case strings.HasSuffix(name, ".json"):
			whole = json.Valid([]byte(text))
		}
		if !whole {
			u.Fatalf("%s is not whole: %d bytes", name, len(text))
		}
	}
}

// proves fails unless the output of the kind's proof has every word.
func (u *user) proves(kind writeKind, words ...string) {
	u.Helper()
	out := u.run("", kind.proof...)
	for _, word := range words {
		if out.code != 0 || !strings.Contains(out.stdout, word) {
			u.Fatalf("%s is lost: %q exits %d: %s", word, kind.proof, out.code, out.stderr)
		}
	}
}

// chmodAll adds bits to, or takes them from, the mode of everything in dir.
func (u *user) chmodAll(dir string, add, take os.FileMode) {
	u.must(filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, (info.Mode()|add)&^take)
	}))
}
