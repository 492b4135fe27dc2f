package notes

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// readSource calls each with the files of every note at from: companions first, the note last.
func readSource(from string, each func([]dump.File) error) ([]fault.Problem, error) {
	if !safefile.IsDir(from) && !records.IsNote(filepath.Base(from)) {
		return readExport(from, each)
	}
	files, problems := sourceFiles(from)
	for _, file := range files {
		bundle, problem := file.Bundle()
		if problem != nil {
			problems = append(problems, *problem)
		} else if err := each(bundle); err != nil {
			return problems, err
		}
	}
	return problems, nil
}

func sourceFiles(from string) ([]records.File, []fault.Problem) {
	switch {
	case !safefile.IsDir(from):
		return []records.File{{Root: &records.Root{Dir: filepath.Dir(from)}, Rel: filepath.Base(from)}}, nil
	case isStore(from):
		return records.Own(from)
	}
	return records.Notes([]records.Root{{Dir: from, Kind: records.Note}})
}

// isStore tells a store from a folder of Markdown that happens to have a subfolder "notes".
func isStore(dir string) bool {
	if !safefile.IsDir(filepath.Join(dir, records.NotesFolder)) {
		return false
	}
	if _, err := os.Stat(filepath.Join(dir, records.CatalogueFile)); err == nil {
		return true
	}
	all, _ := records.Notes([]records.Root{{Dir: dir, Kind: records.Note}})
	return !slices.ContainsFunc(all, func(f records.File) bool {
		return !strings.HasPrefix(f.Rel, records.NotesFolder+"/") && f.Rel != "README.md"
	})
}

func readExport(from string, each func([]dump.File) error) (problems []fault.Problem, err error) {
	file, _, err := safefile.Open(from)
	if err != nil {
		return nil, fault.Unreadable(from, err)
	}
	defer file.Close()
	var stopped error
	count := 0
	err = dump.Read(file, func(record dump.Record) error {
		count++
		files, err := filesOf(record)
		if err != nil {
			problems = append(problems, fault.Problem{Path: from, Message: fmt.Sprintf("record %d was left out: %v", count, err)})
			return nil
		}
		stopped = each(files)
		return stopped
	})
	if err != nil && stopped == nil {
		return nil, fmt.Errorf("%s is not a JSON or JSONL export (%w); make one with `fieldnotes export --format json`", from, err)
	}
	return problems, stopped
}

// filesOf returns a record's files, or renders a note from its fields if it came without any.
func filesOf(r dump.Record) ([]dump.File, error) {
	if len(r.Files) > 0 {
		return r.Files, nil
	}
	pairs := [][2]string{{"title", r.Title}}
	for _, pair := range [][2]string{{"date", r.Date}, {"type", r.Type}, {"area", r.Area}, {"status", r.Status}, {"summary", r.Summary}} {
		if pair[1] != "" {
			pairs = append(pairs, pair)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.Extra)) {
		pairs = append(pairs, [2]string{key, r.Extra[key]})
	}
	fields, err := newFields(pairs)
	if err != nil {
		return nil, err
	}
	id := cmp.Or(r.ID, strings.TrimPrefix(note.SortDate(r.Date)+"-"+note.Slug(r.Title), "-"))
	return []dump.File{dump.NewFile(id+".md", note.Render(id, append(fields, note.TagsField(note.Tags(r.Tags))), r.Body))}, nil
}
