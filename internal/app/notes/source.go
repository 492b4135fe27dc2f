package notes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// bundle is one note of a source, with all that comes with it.
type bundle struct {
	// files are the companions, and then the note.
	files, attachments []dump.File
	// reviews has a path within the store, and is empty if the note has no review notes.
	reviews  dump.File
	verdicts []json.RawMessage
}

func (b bundle) has(rel string) bool {
	return slices.ContainsFunc(b.files, func(f dump.File) bool { return f.Path == rel })
}

// source is what an import reads.
type source struct {
	path string
	// problems are the notes that cannot be imported, and leftOut all else that will not be.
	problems, leftOut []fault.Problem
	// verdicts are those of a store, by their notes' ids.
	verdicts map[string][]records.VerdictFile
}

func (s *source) leaveOut(path, format string, args ...any) {
	s.leftOut = append(s.leftOut, fault.Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

// read calls each with every note.
func (s *source) read(each func(bundle) error) error {
	switch {
	case !safefile.IsDir(s.path) && !records.IsNote(filepath.Base(s.path)):
		return s.readExport(each)
	case !safefile.IsDir(s.path):
		file := records.File{Root: &records.Root{Dir: filepath.Dir(s.path)}, Rel: filepath.Base(s.path)}
		_, err := s.readFiles([]records.File{file}, nil, each)
		return err
	}
	var files []records.File
	var reviews map[string]dump.File
	fromStore := isStore(s.path)
	if fromStore {
		files, s.problems = records.Own(s.path)
		reviews = reviewsIn(s.path)
		s.verdicts, _ = records.VerdictsByNote(s.path) // one that cannot be read is named as left out
	} else {
		files, s.problems = records.Notes([]records.Root{{Dir: s.path, Kind: records.Note}})
	}
	if hidden := filepath.Join(s.path, workspace.ProjectFolder); safefile.IsDir(hidden) {
		s.leaveOut(hidden, "it is a store; to copy its notes, import it by this path")
	} else if len(files) == 0 {
		s.leaveOut(s.path, "it holds no notes; %s", importable)
	}
	taken, err := s.readFiles(files, reviews, each)
	for _, file := range records.All(s.path) {
		isGenerated := file.Rel == records.CatalogueFile || strings.HasPrefix(file.Rel, records.LocalFolder+"/")
		if !taken[file.Path()] && (!fromStore || !isGenerated) {
			s.leaveOut(file.Path(), "it is not a note, or does not belong to one; copy it by hand if you need it")
		}
	}
	return err
}

// readFiles returns the paths of all the files that it has dealt with.
func (s *source) readFiles(
	files []records.File, reviews map[string]dump.File, each func(bundle) error,
) (taken map[string]bool, err error) {
	taken = map[string]bool{}
	var attachments records.Attachments
	for _, file := range files {
		own, problem := file.Bundle()
		taken[file.Path()] = true
		if problem != nil {
			s.problems = append(s.problems, *problem)
			continue
		}
		b := bundle{files: own, reviews: reviews[file.Name()]}
		links := file.Root.Note(file.Rel, own[len(own)-1].Data()).Links()
		b.attachments = attachments.Read(file, links)
		for _, part := range slices.Concat(b.files, b.attachments) {
			taken[file.Root.Path(part.Path)] = true
		}
		taken[filepath.Join(s.path, filepath.FromSlash(b.reviews.Path))] = true
		for _, v := range s.verdicts[file.ID()] {
			b.verdicts, taken[filepath.Join(s.path, filepath.FromSlash(v.File))] = append(b.verdicts, v.Data), true
		}
		if err := each(b); err != nil {
			return taken, err
		}
	}
	return taken, nil
}

// reviewsIn returns a store's files of review notes, by the names of their subjects within the store.
func reviewsIn(store string) map[string]dump.File {
	found := map[string]dump.File{}
	listed, _ := records.NearReviews(records.ReviewRoots{Documents: filepath.Join(store, records.ReviewsFolder)})
	for _, file := range listed {
		data, mode, _ := safefile.ReadWithMode(file.Path) // one that cannot be read is named as left out
		if parsed, err := review.Parse(data); err == nil && safefile.Within(store, file.Path) {
			found[parsed.Subject.Path] = dump.NewFile(path.Join(file.Target, review.FileName), data).WithMode(mode)
		}
	}
	return found
}

// isStore tells a store from a folder of Markdown that happens to have a subfolder "notes".
func isStore(dir string) bool {
	if !safefile.IsDir(filepath.Join(dir, records.NotesFolder)) {
		return false
	}
	if _, err := safefile.Stat(filepath.Join(dir, records.CatalogueFile)); err == nil {
		return true
	}
	all, _ := records.Notes([]records.Root{{Dir: dir, Kind: records.Note}})
	return !slices.ContainsFunc(all, func(f records.File) bool {
		return !strings.HasPrefix(f.Rel, records.NotesFolder+"/") && f.Rel != "README.md"
	})
}

func (s *source) readExport(each func(bundle) error) error {
	file, _, err := safefile.Open(s.path)
	if err != nil {
		return fault.Unreadable(s.path, err)
	}
	defer file.Close()
	var stopped error
	count, untitled, unread := 0, 0, map[string]int{}
	err = dump.Read(file, func(record dump.Record) error {
		count++
		if record.Title == "" && len(record.Files) == 0 {
			untitled++
		}
		files, err := filesOf(record)
		if err != nil {
			message := fmt.Sprintf("record %d was left out: %v", count, err)
			s.problems = append(s.problems, fault.Problem{Path: s.path, Message: message})
			return nil
		}
		for _, what := range record.Unread {
			unread[what]++
		}
		stopped = each(bundle{files: files, attachments: record.Attachments, verdicts: record.Verdicts})
		return stopped
	})
	if err == nil && count > 0 && untitled == count {
		err = errors.New("no record has a title")
	}
	if err != nil && stopped == nil {
		return fmt.Errorf("%s is not a JSON or JSONL export (%w), so nothing was imported; %s", s.path, err, importable)
	}
	for _, what := range slices.Sorted(maps.Keys(unread)) {
		s.leaveOut(s.path, "of %s, %s", plain.Count(unread[what], "record"), what)
	}
	return stopped
}

const importable = "import takes what `fieldnotes export` or `gh issue list --json` prints, another store, " +
	"or Markdown as a file or a folder"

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
	slug := note.Slug(r.Issue + " " + r.Title) // many issues have one title
	id := cmp.Or(r.ID, strings.TrimPrefix(note.SortDate(r.Date)+"-"+slug, "-"))
	return []dump.File{dump.NewFile(id+".md", note.Render(id, append(fields, note.TagsField(note.Tags(r.Tags))), r.Body))}, nil
}
