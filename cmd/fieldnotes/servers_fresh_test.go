//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fieldnotes/internal/dev/seeded"
)

// The two words are of one length, so that an edit can keep a file's size.
var rivalWords = []string{"quokka", "wombat"}

// servedProject is a project with three doors that each have their own index.
type servedProject struct {
	*user
	agent *mcpClient
	page  *server
}

func newServedProject(t *testing.T) servedProject {
	u := newUser(t)
	u.store = filepath.Join(u.home, "project", ".fieldnotes")
	u.write("notes/old/0.md", "ballast\n")
	u.write("../.git/HEAD", "ref: refs/heads/main\n")
	u.write("../docs/guide/a.md", "quokka\n")
	u.must(os.Link(u.write("../../far/hard.md", "quokka\n"), filepath.Join(u.store, "notes/hard.md")))
	u.prepare = func(cmd *exec.Cmd) {
		cmd.Args, cmd.Dir = slices.Delete(cmd.Args, 1, 3), filepath.Dir(u.store) // a named store stands alone
		cmd.Env = append(slices.Clone(cmd.Env), "XDG_DATA_HOME="+filepath.Join(u.home, "data"),
			"FIELDNOTES_INDEX="+filepath.Join(u.home, "indexes", cmd.Args[1]))
	}
	return servedProject{u, u.connect(), u.serve()}
}

// agrees fails unless both servers find what a command does, which looks at every file.
func (p servedProject) agrees(t interface{ Fatalf(string, ...any) }) {
	for _, word := range rivalWords {
		var told answer
		p.must(json.Unmarshal([]byte(p.agent.gets("fieldnote_search", `{"limit":50,"query":"`+word+`"}`)), &told))
		shown := p.page.expect("GET /?limit=50&q="+word, "", 200).hits()
		for i := range shown {
			shown[i] = strings.TrimPrefix(shown[i], "user:")
		}
		want := result[answer](p.user, "", "search", "--limit", "50", word).ids()
		if !slices.Equal(told.ids(), want) || !slices.Equal(shown, want) {
			t.Fatalf("%s: mcp finds %q and serve %q, want %q", word, told.ids(), shown, want)
		}
	}
}

// overwrite keeps the file, its size and its time.
func (p servedProject) overwrite(name, text string) {
	before, missing := os.Stat(filepath.Join(p.store, name))
	if path := p.write(name, text); missing == nil {
		p.must(os.Chtimes(path, before.ModTime(), before.ModTime()))
	}
}

// change makes one random change. One that needs a file which is not there does nothing.
func (p servedProject) change(t *rapid.T) {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	at := func(name string) string { return filepath.Join(p.store, name) }
	folder := func() string {
		return pick("notes/sub", "notes/sub/deep", "notes/other", "../docs/guide", "../docs", "../../far/shelf")
	}
	file := func() string {
		return pick("notes", "notes/old", folder(), "../../data/fieldnotes/notes") + pick("/a.md", "/b.md")
	}
	word := pick(rivalWords...) + "\n"
	link := func(target, name string) {
		_, _ = os.Remove(at(name)), os.Symlink(at(target), at(name))
	}
	changes := []func(){
		func() { p.overwrite(file(), word) },
		func() { p.overwrite(file(), word) },
		func() { _ = os.Rename(p.write("notes/.saved", word), at(file())) },
		func() { _ = os.Rename(at(file()), at(file())) },
		func() { _ = os.Remove(at(file())) },
		func() { _ = os.Rename(at(folder()), at(folder())) },
		func() {
			again := folder()
			p.must(os.RemoveAll(at(again)))
			p.write(again+"/a.md", word)
		},
		func() { p.overwrite(pick("../../far/hard.md", "../../far/soft.md"), word) },
		func() { link("../../far/soft.md", "notes/soft.md") },
		func() { link(pick("../../far/shelf", "../docs/guide", "notes/other"), "notes/linked") },
		func() { p.overwrite("notes/a.checks.json", `"`+pick(rivalWords...)+`"`) },
		func() {
			const settings = `{"field-notes": {"include": [%s], "user_store": %s}}`
			included := pick(``, `"../docs"`, `"../docs/guide"`)
			p.write("config.jsonc", fmt.Sprintf(settings, included, pick("true", "false")))
		},
		func() {
			p.write(pick("../.gitignore", "../docs/.gitignore", "../.git/info/exclude"), pick("", "a.md", "guide/"))
		},
	}
	changes[rapid.IntRange(0, len(changes)-1).Draw(t, "change")]()
}

func TestRunningServersAreNeverStale(t *testing.T) {
	p := newServedProject(t)
	seeded.Check(t, 4, func(t *rapid.T) {
		for range 12 {
			for range rapid.IntRange(1, 4).Draw(t, "changes") {
				p.change(t)
			}
			if rapid.Bool().Draw(t, "settle") {
				letStampsSettle()
			}
			p.agrees(t)
		}
	})
}

func TestRunningServersSeeChangesMadeFromOutside(t *testing.T) {
	p := newServedProject(t)
	p.write("config.jsonc", `{"field-notes": {"include": ["../docs/guide"]}}`)
	p.write("notes/a.md", "quokka\n")
	p.must(os.Symlink(p.write("../../far/soft.md", "quokka\n"), filepath.Join(p.store, "notes/soft.md")))
	docs := filepath.Join(p.store, "../docs")
	for _, step := range []func(){
		func() {},
		func() { p.overwrite("../../far/soft.md", "wombat\n") },
		func() { p.overwrite("../../far/hard.md", "wombat\n") },
		func() { // a hard link that is newer than the last look
			p.must(os.Link(filepath.Join(p.store, "notes/a.md"), filepath.Join(p.home, "far/new.md")))
			p.overwrite("../../far/new.md", "wombat\n")
		},
		func() { // the folder above an included one is replaced
			p.must(os.Rename(docs, docs+".old"))
			p.write("../docs/guide/a.md", "wombat\n")
		},
		func() { p.overwrite("../docs/guide/a.md", "quokka\n") },
		func() { p.write("../.gitignore", "a.md\n") },
		func() { p.must(os.RemoveAll(filepath.Join(p.home, "indexes"))) },
	} {
		step()
		letStampsSettle()
		p.agrees(t)
	}
}
