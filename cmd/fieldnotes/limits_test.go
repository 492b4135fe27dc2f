//go:build linux && !race

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// capMemory holds every command to so many MiB. Beyond them the Go runtime dies with exit 2.
func (u *user) capMemory(mebibytes int) {
	u.env = append(u.env, "GOMAXPROCS=2") // each thread's stack counts
	u.under(fmt.Sprintf(`ulimit -d %d; exec "$@"`, mebibytes<<10))
}

func TestFaultEveryLimitRefusesByNameUnderAMemoryCap(t *testing.T) {
	const (
		vast   = "" // a file that stands for 8 GiB
		patch  = "---\ntitle: P\ntype: patch\n---\n"
		canvas = "plan-canvas/61.json"
		kept   = "local/failures/0123456789ab.json"
	)
	deep := strings.Repeat("[", 8<<20)
	words := strings.Fields
	note := words("new --title T --summary S")
	learn := words("failures learn --from in --json")
	register := words("new --title T --summary S --type patch --patch-kind bugfix --core-root .")
	for _, c := range []struct {
		name, file, content string
		args                []string
		stdin, says         string
		exit                int
	}{
		{"a note, shown", "notes/a.md", vast, words("show a"), "", "16 MiB", 1},
		{"a note, changed", "notes/a.md", vast, words("set a area=x"), "", "16 MiB", 1},
		{"a note, searched", "notes/a.md", vast, words("search x"), "", "16 MiB", 0},
		{"a note, linted", "notes/a.md", vast, words("lint"), "", "16 MiB", 1},
		{"a note, imported", "../in/a.md", vast, words("import in"), "", "16 MiB", 1},
		{"a body", "../body", vast, append(note, "--body-file", "body"), "", "16 MiB", 1},
		{"a body on stdin", "", "", append(note, "--body-file", "-"), strings.Repeat("x", 17<<20), "16 MiB", 1},
		{"a diff", "../diff", vast, append(register, "--from-diff", "diff"), "", "16 MiB", 1},
		{"checks", "notes/p.checks.json", vast, words("check"), "", "16 MiB", 3},
		{"a target", "../target", vast, words("check --core-root ."), "", "16 MiB", 3},
		{"settings", "config.jsonc", vast, words("list"), "", "16 MiB", 1},
		{"a reviewed document", "../doc.txt", vast, words("review add doc.txt Why?"), "", "16 MiB", 1},
		{"review notes", "reviews/a/notes.json", vast, words("lint"), "", "16 MiB", 1},
		{"a canvas", canvas, vast, words("canvas --session a"), "", "16 MiB", 1},
		{"a tool's input", "", "", words("tool fieldnote_new -"), strings.Repeat(" ", 17<<20), "16 MiB", 1},
		{"a title", "", "", words("new --summary S --title " + strings.Repeat("é", 501)), "", "limit of 500", 1},
		{"a summary", "", "", words("new --title T --summary " + strings.Repeat("é", 2001)), "", "limit of 2000", 1},
		{"deep checks", "notes/p.checks.json", deep, words("check"), "", "limit of 100", 3},
		{"deep settings", "config.jsonc", "// \"\n" + deep, words("list"), "", "limit of 100", 1},
		{"deep review notes", "reviews/a/notes.json", deep, words("lint"), "", "limit of 100", 1},
		{"a deep canvas", canvas, deep, words("canvas --session a"), "", "limit of 100", 1},
		{"a deep export", "../in.json", deep, words("import in.json"), "", "limit of 100", 1},
		{"a tool's deep input", "", "", words("tool fieldnote_new -"), deep, "limit of 100", 1},
		{"deep frontmatter", "notes/a.md", "---\nk: " + deep + "\n---\nzebra", words("search zebra"), "", "a.md", 0},
		{"deep TOML", "notes/a.md", "+++\nk = " + deep + "\n+++\nzebra", words("search zebra"), "", "a.md", 0},
		{"a deep manifest", "../Cargo.toml", "k = " + deep, words("check --core-root ."), "", "MISSING", 2},
		{"a note, removed", "notes/a.md", vast, words("note rm a"), "", "16 MiB", 1},
		{"a note, merged", "notes/a.md", vast, words("note merge p a"), "", "16 MiB", 1},
		{"a diff, moved", "notes/p.patch", vast, words("note mv p q"), "", "16 MiB", 1},
		{"a diff, applied", "notes/p.patch", vast, words("patch apply --core-root ."), "", "16 MiB", 2},
		{"a diff, imported", "../in/a.patch", vast, words("patch import in --core-root ."), "", "16 MiB", 1},
		{"a series", "../in/series", vast, words("patch import in --core-root ."), "", "16 MiB", 1},
		{"a file to remember", "../in/a", vast, words("patch start in --core-root ."), "", "16 MiB", 0},
		{"a failure", kept, vast, words("failures list"), "", "16 MiB", 0},
		{"a deep failure", kept, deep, words("failures list"), "", "limit of 100", 0},
		{"verdicts", "local/verdicts.json", vast, words("search x"), "", "16 MiB", 0},
		{"a transcript's line", "../in/a.jsonl", strings.Repeat("x", 300<<20), learn, "", `"huge":1`, 0},
		{"a deep transcript", "../in/a.jsonl", deep[1:] + "\n", learn, "", "does not read", 0},
		{"an event", "", "", words("hook claude"), failure("c", strings.Repeat("ok\n", 75<<20)), "are now kept", 0},
		{"an event of many parts", "", "", words("hook claude"), strings.Repeat("[1],", 75<<20), "16 MiB", 0},
		{"a plan, added to", canvas, vast, words("canvas add A --session a"), "", "16 MiB", 1},
		{"a label", "", "", words("canvas add " + strings.Repeat("é", 5000)), "", "limit", 1},
		{"Claude's settings", "../" + claudeSettings, vast, words("setup claude"), "", "16 MiB", 1},
		{"Codex's settings", "../" + codexSettings, vast, words("setup codex"), "", "16 MiB", 1},
		{"Gemini's settings", "../" + geminiSettings, vast, words("setup gemini"), "", "16 MiB", 1},
		{"Hermes's settings", "../" + hermesSettings, vast, words("setup hermes"), "", "16 MiB", 1},
		{"opencode's plugin", "../.opencode/plugins/fieldnotes.js", vast, words("setup opencode"), "", "16 MiB", 1},
		{"a start-up file", "../.bashrc", vast, words("setup shell"), "", "16 MiB", 1},
		{"Claude's deep settings", "../" + claudeSettings, deep, words("setup claude"), "", "limit of 100", 1},
		{"Codex's deep settings", "../" + codexSettings, "k = " + deep, words("setup codex"), "", "levels deep", 1},
		{"Hermes's deep settings", "../" + hermesSettings, "k: " + deep, words("setup hermes"), "", "config.yaml", 1},
		{"a query", "", "", words("search -"), strings.Repeat("spool lock\n", 25<<20), "1 MiB", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t).patient()
			u.write("notes/p.md", patch)
			u.write("notes/p.checks.json", `{"editions": [{"targets": [{"file": "target", "contains": ["x"], "created": true}]}]}`)
			if c.file != "" {
				if path := u.write(c.file, c.content); c.content == vast {
					u.must(os.Truncate(path, 8<<30))
				}
			}
			u.capMemory(256)
			if out := u.run(c.stdin, c.args...); out.code != c.exit || !strings.Contains(out.stdout+out.stderr, c.says) {
				t.Errorf("exit %d: %.500s%.500s", out.code, out.stdout, out.stderr)
			}
		})
	}
}

func TestFaultVastPasteFindsItsLineInAVastNote(t *testing.T) {
	u := newUser(t)
	lines := func(count, step int) string {
		var text strings.Builder
		word := func(n int) string { return string([]byte{'w', 'a' + byte(n%26), 'a' + byte(n/26%26), 'k'}) }
		for i := range count {
			fmt.Fprintln(&text, "relayd error", word(i*step), word(i/676), word(i/7))
		}
		return text.String() + "spool lock held by the zebra keeper\n"
	}
	u.write("notes/log.md", lines(100_000, 3))
	u.capMemory(256)
	if got := u.search(strings.ReplaceAll(lines(30_000, 5), "error", "x")); len(got.Notes) != 1 || got.Notes[0].Line != 100_001 {
		t.Errorf("%+v", got)
	}
}
