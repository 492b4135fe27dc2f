package records

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// File is a file below a root.
type File struct {
	Root *Root
	Rel  string
	// Stamp changes whenever the file does. It is 0 if the listing cannot vouch for it.
	Stamp uint64
}

// ID returns the id of the note in the file.
func (f File) ID() string { return f.Root.ID(f.Rel) }

// Path returns the file's full path.
func (f File) Path() string { return f.Root.Path(f.Rel) }

// Name returns the path of one of the store's own files within the store, with forward slashes.
func (f File) Name() string { return NotesFolder + "/" + f.Rel }

// Resolve returns the full path that a relative link in the file names.
func (f File) Resolve(link string) string {
	return filepath.Join(filepath.Dir(f.Path()), filepath.FromSlash(link))
}

// Beside returns the note's companion file with the given suffix.
func (f File) Beside(suffix string) File { return File{Root: f.Root, Rel: Stem(f.Rel) + suffix} }

// Read parses the note in a file that was listed.
func (f File) Read() (*note.Note, error) {
	data, err := safefile.Read(f.Path())
	if err != nil {
		return nil, err
	}
	return f.Root.Note(f.Rel, data), nil
}

// Bundle reads the note's companions and then the note, which is the order in which to write them.
func (f File) Bundle() ([]dump.File, *fault.Problem) {
	var files []dump.File
	for _, part := range []File{f.Beside(ChecksSuffix), f.Beside(DiffSuffix), f.Beside(BaseSuffix), f} {
		data, mode, err := safefile.ReadWithMode(part.Path())
		if errors.Is(err, fs.ErrNotExist) && part != f {
			continue
		}
		if err != nil {
			return nil, new(fault.Unreadable(part.Path(), err))
		}
		files = append(files, dump.NewFile(part.Rel, data).WithMode(mode))
	}
	return files, nil
}

// Notes lists the notes below the roots, by root and then by path.
func Notes(roots []Root) ([]File, []fault.Problem) { return list(roots, nil, false) }

// StampedNotes is Notes with the files' stamps.
func StampedNotes(roots []Root) ([]File, []fault.Problem) { return list(roots, nil, true) }

// Own lists a store's own notes.
func Own(store string) ([]File, []fault.Problem) { return Named(store, IsNote) }

// Named is Own for any files of the notes folder that want picks by name.
func Named(store string, want func(name string) bool) ([]File, []fault.Problem) {
	return list(NoteRoots(store, nil), want, false)
}

// Stamped is Named with the files' stamps, which cost a look at each.
func Stamped(store string, want func(name string) bool) ([]File, []fault.Problem) {
	return list(NoteRoots(store, nil), want, true)
}

// Entries returns the names in the folder of the plans or of the journals, which need not exist.
func Entries(dir string) (names []string, problems []fault.Problem) {
	entries, err := safefile.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problems = append(problems, fault.Unreadable(dir, err))
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, problems
}

// list lets each root pick its own files if want is nil.
func list(roots []Root, want func(name string) bool, stamped bool) (files []File, problems []fault.Problem) {
	walker := NewWalker(roots)
	walker.NamesOnly = !stamped
	for i := range roots {
		root, first := &roots[i], len(files)
		picks := want
		if picks == nil {
			picks = root.Holds
		}
		failures := walker.Walk(*root, picks, func(found []tree.Stamped) {
			for _, f := range found {
				if !stamped {
					f.Stamp = 0 // a link has one all the same
				}
				files = append(files, File{root, f.Rel, trusted(f)})
			}
		})
		slices.SortFunc(files[first:], func(a, b File) int { return strings.Compare(a.Rel, b.Rel) })
		for _, failure := range failures {
			problems = append(problems, fault.Unreadable(root.Path(failure.Rel), failure.Err))
		}
	}
	return files, problems
}
