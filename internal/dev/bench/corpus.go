package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/format/note"
)

// writeCorpus writes count notes of about 2 KB. Their prose is cut from the comments of Go's
// source, a technical vocabulary that every machine which builds fieldnotes has.
func writeCorpus(store string, count int) error {
	prose, err := commentLines()
	if err != nil {
		return err
	}
	dir := filepath.Join(store, "notes")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(n int) string {
		from := random.IntN(len(prose) - n)
		return strings.Join(prose[from:from+n], "\n")
	}
	for i := range count {
		moment := time.Date(2026, 1, 1, 0, 0, random.IntN(365*24*3600), 0, time.UTC)
		id := fmt.Sprintf("%s-note-%d", moment.Format(time.DateOnly), i)
		fields := []note.Field{
			{Key: "title", Value: lines(1)}, {Key: "date", Value: moment.Format(time.DateOnly)}, {Key: "type", Value: note.DefaultType},
			{Key: "area", Value: note.DefaultArea}, {Key: "status", Value: note.DefaultStatus}, {Key: "summary", Value: lines(1)},
		}
		body := fmt.Sprintf("## Symptom\n%s worker[%d]: %s\n\n## Root cause\n%s\n\n## Fix / workaround\n%s",
			moment.Format(time.DateTime), random.IntN(1<<15), lines(3), lines(14), lines(10))
		if err := os.WriteFile(filepath.Join(dir, id+".md"), note.Render(id, fields, body), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func commentLines() ([]string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	var lines []string
	seen := map[string]bool{}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		data, err := fs.ReadFile(source, path)
		for line := range strings.Lines(string(data)) {
			text, isComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
			if isComment && len(text) > 30 && len(text) <= 110 && text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z' && !seen[text] {
				text = strings.Clone(text)
				seen[text], lines = true, append(lines, text)
			}
		}
		return err
	})
	return lines, err
}
