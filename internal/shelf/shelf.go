// Package shelf finds and reads note files directly, for the work that must not depend on the index.
package shelf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/scan"
	"fieldnotes/internal/terms"
)

// File is a file below a root.
type File struct {
	Root *kind.Root
	Rel  string
}

// ID returns the id of the note in the file.
func (f File) ID() string { return f.Root.ID(f.Rel) }

// Path returns the file's full path.
func (f File) Path() string { return f.Root.Path(f.Rel) }

// Name returns the path of one of the store's own files within the store, with forward slashes.
func (f File) Name() string { return kind.NotesFolder + "/" + f.Rel }

func (f File) isMarkdown() bool { return kind.IsNote(path.Base(f.Rel)) }

// Beside returns the note's companion file with the given suffix.
func (f File) Beside(suffix string) File { return File{f.Root, kind.Stem(f.Rel) + suffix} }

// Read parses the note in a file that List returned.
func (f File) Read() (*note.Note, error) {
	data, err := safefile.ReadListed(f.Path())
	if err != nil {
		return nil, err
	}
	return f.Root.Note(f.Rel, data), nil
}

// Bundle reads the note's companions and then the note, which is the order in which to write them.
func (f File) Bundle() ([]dump.File, *fault.Problem) {
	var files []dump.File
	for _, part := range []File{f.Beside(kind.ChecksSuffix), f.Beside(kind.DiffSuffix), f} {
		data, err := safefile.Read(part.Path())
		if errors.Is(err, fs.ErrNotExist) && part != f {
			continue
		}
		if err != nil {
			return nil, new(fault.Unreadable(part.Path(), err))
		}
		files = append(files, dump.NewFile(part.Rel, data))
	}
	return files, nil
}

// Notes lists the notes below the roots, by root and then by path.
func Notes(roots []kind.Root) ([]File, []fault.Problem) { return List(roots, nil) }

// Own lists a store's own notes.
func Own(store string) ([]File, []fault.Problem) { return Notes(kind.NoteRoots(store, nil)) }

// List is Notes for any files that want picks by name. If it is nil, each root picks its own.
func List(roots []kind.Root, want func(name string) bool) (files []File, problems []fault.Problem) {
	walker := NewWalker(roots)
	walker.NamesOnly = true
	for i := range roots {
		root, first := &roots[i], len(files)
		picks := want
		if picks == nil {
			picks = root.Holds
		}
		failures := walker.Walk(*root, picks, func(found []scan.File) {
			for _, f := range found {
				files = append(files, File{root, f.Rel})
			}
		})
		slices.SortFunc(files[first:], func(a, b File) int { return strings.Compare(a.Rel, b.Rel) })
		for _, failure := range failures {
			problems = append(problems, fault.Unreadable(root.Path(failure.Rel), failure.Err))
		}
	}
	return files, problems
}

// Map reads the notes on every core and returns what pick makes of each, in the files' order.
// Notes that pick declines or that cannot be read are left out; the latter become problems.
func Map[T any](files []File, pick func(File, *note.Note) (T, bool)) ([]T, []fault.Problem, error) {
	results, picked, failures := make([]T, len(files)), make([]bool, len(files)), make([]error, len(files))
	var group errgroup.Group
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), 8) {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				var n *note.Note
				if n, failures[i] = files[i].Read(); n != nil {
					results[i], picked[i] = pick(files[i], n)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	var problems []fault.Problem
	kept := results[:0]
	for i, failure := range failures {
		if failure != nil && !isDeleted(files[i]) {
			problems = append(problems, fault.Unreadable(files[i].Path(), failure))
		}
		if picked[i] {
			kept = append(kept, results[i])
		}
	}
	return kept, problems, err
}

// isDeleted is false for a link that leads nowhere.
func isDeleted(file File) bool {
	_, err := os.Lstat(file.Path())
	return errors.Is(err, fs.ErrNotExist)
}

// Pick returns the one file that id names: by its id, its file's name or path, or a part of its id.
func Pick(files []File, id string) (File, error) {
	if strings.TrimSpace(id) == "" {
		return File{}, errors.New("the id is empty; `fieldnotes list` shows the ids")
	}
	folded := terms.Fold(filepath.ToSlash(id))
	absolute, _ := filepath.Abs(id)
	mayBePath := func(f File) bool { return filepath.Base(absolute) == path.Base(f.Rel) }
	for _, fits := range []func(File) bool{
		func(f File) bool { return f.ID() == id },
		func(f File) bool { return f.Root.Prefix+f.Rel == id || (mayBePath(f) && f.Path() == absolute) },
		func(f File) bool { return terms.Fold(f.ID()) == folded },
		func(f File) bool { return undated(terms.Fold(f.ID())) == folded },
		func(f File) bool { return strings.Contains(terms.Fold(f.ID()), folded) },
	} {
		var found []File
		for _, f := range files {
			if fits(f) {
				found = append(found, f)
			}
		}
		// A file of another format does not make the name of a Markdown note ambiguous.
		if slices.ContainsFunc(found, File.isMarkdown) {
			found = slices.DeleteFunc(found, func(f File) bool { return !f.isMarkdown() })
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return File{}, ambiguous(id, found)
		}
	}
	return File{}, fault.NotFound("no note has the id %q; `fieldnotes list` shows the ids, and `fieldnotes search` finds text", plain.Shorten(id, 200))
}

// undated returns an id's slug, so that "spool-lock" is not confused with "spool-lock-2".
func undated(id string) string {
	const dated = len("2026-03-03-")
	if len(id) > dated && note.IsDate(id[:dated-1]) {
		return id[dated:]
	}
	return id
}

func ambiguous(id string, found []File) error {
	const most = 8
	var names []string
	for _, f := range found[:min(len(found), most)] {
		name := f.ID()
		if name == id {
			name = f.Path()
		}
		names = append(names, name)
	}
	if len(found) > most {
		names = append(names, "…")
	}
	return fmt.Errorf("%q fits %d notes; name one of them: %s", id, len(found), strings.Join(names, ", "))
}
