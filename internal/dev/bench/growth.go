package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/format/journal"
)

// growing is a command whose input can be made larger. Its paths start at its own folder.
type growing struct {
	task  string
	usual int
	files func(size int) map[string]string
	args  string
}

// each joins the texts for the numbers below count.
func each(count int, separator string, text func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = text(i)
	}
	return strings.Join(parts, separator)
}

// numbered spells a number in letters, since a search takes lines that differ in digits for one.
func numbered(i int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, fmt.Sprint(i))
}

func logLines(count int) string {
	return each(count, "", func(i int) string { return "relayd: the worker " + numbered(i) + " lost its lock on the queue.\n" })
}

var growingInputs = []growing{
	{"index a note, in lines", 10_000, func(size int) map[string]string {
		return map[string]string{"store/notes/a.md": logLines(size)}
	}, "search worker"},
	{"search a paste, in lines", 1500, func(size int) map[string]string {
		return map[string]string{"store/notes/a.md": logLines(200), "stdin": logLines(size)}
	}, "search -"},
	{"derive signs, in hunks", 300, func(size int) map[string]string {
		return map[string]string{
			"tree/f": each(size, "", func(i int) string { return fmt.Sprintf("def f%d():\n    retry = 1\n    run()\n", i) }),
			"stdin": "--- a/f\n+++ b/f\n" + each(size, "", func(i int) string {
				return fmt.Sprintf("@@ -%d,3 +%[1]d,3 @@\n def f%d():\n-    retry = 1\n+    retry = 5\n     run()\n", 3*i+1, i)
			}),
		}
	}, "new --core-root tree --title T --summary S --type patch --patch-kind bugfix --from-diff -"},
	{"check, in patches", 200, func(size int) map[string]string {
		files := map[string]string{}
		for i := range size {
			files[fmt.Sprint("tree/", i)] = logLines(100)
			files[fmt.Sprint("store/notes/", i, ".md")] = "---\ntype: patch\n---\n"
			files[fmt.Sprint("store/notes/", i, ".checks.json")] = fmt.Sprintf(`{"editions": [{"targets": [{"file": "%d", "contains": ["worker tt"]}]}]}`, i)
		}
		return files
	}, "check --core-root tree"},
	{"place review notes, in notes", 200, func(size int) map[string]string {
		return map[string]string{
			"store/notes/a.md": logLines(2000),
			"store/reviews/a/notes.json": `{"format": "umtool-notes", "version": 1, "subject": {"kind": "document", "path": "notes/a.md"}, "notes": [` +
				each(size, ",", func(i int) string {
					return fmt.Sprintf(`{"id": "n_%d", "text": "Why?", "anchor": {"kind": "text", "quote": "worker %s lost"}}`, i, numbered(i))
				}) + "]}",
		}
	}, "review a"},
	{"draw a plan, in boxes", 100, func(size int) map[string]string {
		files := map[string]string{"stdin": `{"title": "Plan", "root": "tree", "boxes": [{"id": "b0"},` + each(size-1, ",", func(i int) string {
			return fmt.Sprintf(`{"id": "b%d", "files": ["%[1]d/**"], "check": "true", "after": ["b%d"]}`, i+1, i)
		}) + "]}"}
		for i := range size {
			files[fmt.Sprint("tree/", i, "/f")] = "text"
		}
		return files
	}, "tool canvas_draw -"},
	{"index a journal, in records", 5000, func(size int) map[string]string {
		return map[string]string{"store/journal/a/" + journal.LogFile: each(size, "", func(i int) string {
			_, line := journal.NewRecord(journal.Entry{Type: "decision", Text: "Keep the worker " + numbered(i)}, "session", i+1, time.Now())
			return string(line) + "\n"
		})}
	}, "search worker"},
	{"lint notes that link and repeat, in notes", 500, func(size int) map[string]string {
		const head = "---\ntitle: T\ndate: 2026-03-03\nsummary: S\n---\n"
		files := map[string]string{}
		for i := range size {
			files[fmt.Sprint("store/notes/", i, ".md")] = fmt.Sprintf(
				"%s## Symptom\n    relayd: error: the worker %s lost its lock\n\nSee [[%d]].\n",
				head, numbered(i/2), i/3)
		}
		return files
	}, "lint"},
	{"import, in notes", 200, func(size int) map[string]string {
		return map[string]string{"in.jsonl": each(size, "\n", func(i int) string { return fmt.Sprintf(`{"id": "n%d", "title": "T", "body": %q}`, i, logLines(40)) })}
	}, "import in.jsonl"},
}

// runGrowth times each command at its usual size and at ten times that, from a fresh folder.
func runGrowth(binary, dir string) error {
	const rounds, factor = 5, 10
	fmt.Println("| Task | Size | Time | At ten times | Ratio |\n|---|---:|---:|---:|---:|")
	for _, g := range growingInputs {
		folder := func(size int) string { return filepath.Join(dir, "growth", fmt.Sprint(size)) }
		command := func(size int) []string {
			return []string{"sh", "-c", `cd "$1" && FIELDNOTES_INDEX=index.db exec "$0" --store store ` + g.args + " <stdin", binary, folder(size)}
		}
		large, usual, err := race{ours: command(factor * g.usual), theirs: command(g.usual), rounds: rounds, before: func() error {
			if err := g.write(folder(g.usual), g.usual); err != nil {
				return err
			}
			return g.write(folder(factor*g.usual), factor*g.usual)
		}}.run("", "", "")
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %s | %s | %.1f |\n", g.task, g.usual, readable(usual.median()), readable(large.median()), large.median().Seconds()/usual.median().Seconds())
	}
	return nil
}

func (g growing) write(dir string, size int) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	files := g.files(size)
	files["stdin"] += "" // every command is given one
	return setting{dir: dir}.write(files)
}
