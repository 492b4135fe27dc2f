// Package patches holds the operations on patches. They read the store's files and the code
// trees, and never change a tree.
package patches

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/shelf"
	"fieldnotes/internal/workspace"
)

// Survey is one look at the trees, in which each file is read once. It is not safe for concurrent use.
type Survey struct {
	ctx   context.Context
	ws    *workspace.Workspace
	trees map[string]*tree
	// Hurried keeps a large store's survey within a hook's time: there it reads only the notes
	// that have a checks file, and so does not see a patch that has lost its own.
	Hurried bool
}

// NewSurvey returns a survey that has read nothing yet.
func NewSurvey(ctx context.Context, ws *workspace.Workspace) *Survey {
	return &Survey{ctx: ctx, ws: ws, trees: map[string]*tree{}}
}

// record is a patch as the store has it.
type record struct {
	file                shelf.File
	title, status, tree string
	checks              patch.Checks
	// broken says why there are no checks.
	broken *fault.Problem
}

func newRecord(file shelf.File, n *note.Note) record {
	r := record{file: file, title: n.Title, status: n.Status, tree: strings.TrimSpace(n.Get("tree"))}
	r.checks, r.broken = readChecks(file.Beside(kind.ChecksSuffix).Path())
	return r
}

func readChecks(path string) (patch.Checks, *fault.Problem) {
	data, err := safefile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return patch.Checks{}, &fault.Problem{Path: path, Message: "the checks file is missing; restore it, or register the patch again with `fieldnotes new --from-git`"}
	}
	if err != nil {
		return patch.Checks{}, new(fault.Unreadable(path, err))
	}
	checks, err := patch.Parse(data)
	if err != nil {
		return checks, new(fault.In(path, err))
	}
	return checks, nil
}

// keptDiff returns the patch's diff, or nil and no error if it has none.
func (r record) keptDiff() (*patch.Diff, error) {
	data, err := safefile.Read(r.file.Beside(kind.DiffSuffix).Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return patch.ParseDiff(data)
}

// isPatch also takes a note with checks whose type is lost or misspelt: it must not drop out unseen.
func isPatch(file shelf.File, n *note.Note) bool {
	return n.Type == note.TypePatch || ((len(n.Broken) > 0 || n.Get("type") == "" || !slices.Contains(note.Types, n.Type)) && safefile.Exists(file.Beside(kind.ChecksSuffix).Path()))
}

func isLive(file shelf.File, n *note.Note) bool { return !note.Retired(n.Status) && isPatch(file, n) }

func (v *Survey) ownNotes() ([]shelf.File, error) {
	if err := v.ws.Readable(); err != nil {
		return nil, err
	}
	files, problems := shelf.Own(v.ws.Dir)
	for _, problem := range problems {
		// What cannot be read may be a folder of notes, or a link to one that is not mounted.
		if info, err := os.Stat(problem.Path); filepath.Ext(problem.Path) == "" || (err == nil && info.IsDir()) {
			return nil, fmt.Errorf("patches may be hidden, so there is no verdict: %w", problem)
		}
		if rel, err := filepath.Rel(v.notesRoot().Dir, problem.Path); err == nil && kind.IsNote(filepath.Base(rel)) {
			files = append(files, shelf.File{Root: v.notesRoot(), Rel: filepath.ToSlash(rel)})
		}
	}
	return files, nil
}

func (v *Survey) notesRoot() *kind.Root { return &kind.NoteRoots(v.ws.Dir, nil)[0] }

// live returns the live patches by id, with those whose notes cannot be read.
func (v *Survey) live() ([]record, error) {
	files, err := v.ownNotes()
	if err != nil {
		return nil, err
	}
	if v.Hurried && len(files) > mostReadInAHurry {
		files = v.withChecks(files)
	}
	records, unread, err := shelf.Map(files, func(file shelf.File, n *note.Note) (record, bool) {
		if !isLive(file, n) {
			return record{}, false
		}
		return newRecord(file, n), true
	})
	for _, problem := range unread {
		file := files[slices.IndexFunc(files, func(f shelf.File) bool { return f.Path() == problem.Path })]
		if safefile.Exists(file.Beside(kind.ChecksSuffix).Path()) {
			records = append(records, record{file: file, title: file.ID(), broken: &problem})
		}
	}
	return records, err
}

const mostReadInAHurry = 5000

func (v *Survey) withChecks(notes []shelf.File) []shelf.File {
	checked := map[string]bool{}
	for _, file := range v.checksFiles() {
		checked[strings.TrimSuffix(file.Rel, kind.ChecksSuffix)] = true
	}
	return slices.DeleteFunc(notes, func(file shelf.File) bool { return !checked[kind.Stem(file.Rel)] })
}

func (v *Survey) checksFiles() []shelf.File {
	memo := v.ws.IndexFile()
	if memo != "" {
		memo += ".checks"
	}
	return shelf.Checks(v.notesRoot(), memo)
}

// named returns the patch that id names, live or retired.
func (v *Survey) named(id string) (record, error) {
	files, err := v.ownNotes()
	if err != nil {
		return record{}, err
	}
	file, err := shelf.Pick(files, id)
	if err != nil {
		return record{}, err
	}
	n, err := file.Read()
	if err != nil {
		return record{}, fault.Unreadable(file.Path(), err)
	}
	if !isPatch(file, n) {
		return record{}, fmt.Errorf("%s is a note of type %s, not a patch; `fieldnotes list --type patch` shows the patches", file.ID(), n.Type)
	}
	return newRecord(file, n), nil
}

// chosen returns the patch that id names, or with no id the live ones.
func (v *Survey) chosen(id string) ([]record, error) {
	if id == "" {
		return v.live()
	}
	r, err := v.named(id)
	return []record{r}, err
}
