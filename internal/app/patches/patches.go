// Package patches holds the operations on patches. They read the store's files and the code
// trees. Only Apply and Revert change a tree.
package patches

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Survey is one look at the trees, in which each file is read once. It is not safe for concurrent use.
type Survey struct {
	ctx   context.Context
	ws    *workspace.Workspace
	trees map[string]*tree
	// places holds what placesOf has returned for each id.
	places map[string][]record
	// stacks holds each live patch's stack by its key, once one has been asked for.
	stacks map[string]*stack
	// livePatches is set once all of them have been read.
	livePatches []record
	inventory   func() inventory
}

// NewSurvey returns a survey that has read nothing yet.
func NewSurvey(ctx context.Context, ws *workspace.Workspace) *Survey {
	v := &Survey{ctx: ctx, ws: ws, trees: map[string]*tree{}, places: map[string][]record{}}
	v.inventory = sync.OnceValue(v.takeInventory)
	return v
}

// record is a patch as the store has it.
type record struct {
	file                records.File
	title, status, tree string
	checks              patch.Checks
	// order is its place among the registrations, or 0, and source the file that it was imported from.
	order        int
	date, source string
	diffFiles
	// shift is set once the checks have been moved to another copy of the patch's package.
	shift patch.Shift
	// broken says why there are no checks.
	broken *fault.Problem
}

func (v *Survey) newRecord(file records.File, n *note.Note) record {
	r := record{file: file, title: n.Title, status: n.Status, tree: strings.TrimSpace(n.Get("tree"))}
	r.order, _ = strconv.Atoi(strings.TrimSpace(n.Get("patch_order"))) // without one, the date decides
	r.date, r.source, r.diffFiles = note.SortDate(n.Date), n.Get("patch_source"), v.newDiffFiles(r)
	path := r.checksPath()
	if data, err := safefile.Read(path); errors.Is(err, fs.ErrNotExist) {
		const next = "restore it, or register the patch again with `fieldnotes new --from-git`"
		r.broken = &fault.Problem{Path: path, Message: "the checks file is missing; " + next}
	} else if err != nil {
		r.broken = new(fault.Unreadable(path, err))
	} else if r.checks, err = patch.Parse(data); err != nil {
		r.broken = new(fault.In(path, err))
	} else if r.checks.Pin == nil {
		r.checks.Pin = r.impliedPin()
	}
	return r
}

// isPatch also takes a note with checks whose type is lost or misspelt: it must not drop out unseen.
func isPatch(file records.File, n *note.Note) bool {
	return n.Type == note.TypePatch || ((len(n.Broken) > 0 || n.Get("type") == "" || !slices.Contains(note.Types, n.Type)) && safefile.Exists(file.Beside(records.ChecksSuffix).Path()))
}

func isLive(file records.File, n *note.Note) bool { return !note.Retired(n.Status) && isPatch(file, n) }

// ownNotes also returns the notes that cannot be reached, which may be patches.
func (v *Survey) ownNotes() ([]records.File, error) { return v.listed(records.Own(v.ws.Dir)) }

// listed adds to a listing the notes among its problems, and refuses one that may hide patches.
func (v *Survey) listed(files []records.File, problems []fault.Problem) ([]records.File, error) {
	if err := v.ws.Readable(); err != nil {
		return nil, err
	}
	for _, problem := range problems {
		// What cannot be read may be a folder of notes, or a link to one that is not mounted.
		if info, err := os.Stat(problem.Path); filepath.Ext(problem.Path) == "" || (err == nil && info.IsDir()) {
			return nil, fmt.Errorf("patches may be hidden, so there is no verdict: %w", problem)
		}
		if file, own := v.fileAt(problem.Path); own && records.IsNote(filepath.Base(problem.Path)) {
			files = append(files, file)
		}
	}
	return files, nil
}

func (v *Survey) notesRoot() *records.Root { return &records.NoteRoots(v.ws.Dir, nil)[0] }

// fileAt reports whether path lies in the store's notes folder.
func (v *Survey) fileAt(path string) (file records.File, own bool) {
	file.Root = v.notesRoot()
	file.Rel, own = safefile.Below(file.Root.Dir, path)
	return file, own
}

// ErrUnfinished comes with the patches that were found before a caller's time ran out.
var ErrUnfinished = errors.New("there was no time to read every note, so a patch may be left out; " +
	"`fieldnotes check` names them all")

// live returns the live patches by id, and then those whose notes cannot be read.
func (v *Survey) live() ([]record, error) {
	if v.livePatches != nil {
		return slices.Clone(v.livePatches), nil
	}
	files, err := v.mayBePatches()
	if err != nil {
		return nil, err
	}
	live, err := v.liveAmong(files)
	if v.stacks == nil {
		v.stackUp(live)
	}
	if err == nil {
		v.livePatches = slices.Clone(live)
	}
	return live, err
}

// halfOfTheTime leaves a caller with a deadline some time for the steps that follow.
func (v *Survey) halfOfTheTime() (context.Context, context.CancelFunc) {
	if deadline, limited := v.ctx.Deadline(); limited {
		return context.WithTimeout(v.ctx, time.Until(deadline)/2)
	}
	return v.ctx, func() {}
}

func (v *Survey) liveAmong(files []records.File) ([]record, error) {
	ctx, cancel := v.halfOfTheTime()
	defer cancel()
	live, unread, err := facts.Map(ctx, files, func(file records.File, n *note.Note) (record, bool) {
		if !isLive(file, n) {
			return record{}, false
		}
		return v.newRecord(file, n), true
	})
	slices.SortFunc(live, func(a, b record) int { return strings.Compare(a.file.Rel, b.file.Rel) })
	for _, problem := range unread {
		if file, _ := v.fileAt(problem.Path); safefile.Exists(file.Beside(records.ChecksSuffix).Path()) {
			live = append(live, record{file: file, title: file.ID(), broken: &problem})
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = ErrUnfinished
	}
	return live, err
}

// mayBePatches returns the notes that have a checks file, and then all others but those known to be no patch.
func (v *Survey) mayBePatches() ([]records.File, error) {
	unreached, err := v.listed(nil, v.inventory().problems)
	if err != nil {
		return nil, err
	}
	return append(v.inventory().withChecksOr(func(s *facts.Summary) bool { return s.IsPatch }), unreached...), nil
}

func isChecks(name string) bool { return strings.HasSuffix(name, records.ChecksSuffix) }

// named returns the patch that id names, live or retired.
func (v *Survey) named(id string) (record, error) {
	files, err := v.ownNotes()
	if err != nil {
		return record{}, err
	}
	file, err := noteid.Pick(files, id)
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
	return v.newRecord(file, n), nil
}

// namedWhole is like named, but refuses a part of an id. It is for the commands that change the user's code.
func (v *Survey) namedWhole(id string) (record, error) {
	r, err := v.named(id)
	if err == nil {
		err = noteid.CheckWhole(r.file, id)
	}
	return r, err
}

// chosen returns the patch that id names, or with no id the live ones.
func (v *Survey) chosen(id string) ([]record, error) {
	if id == "" {
		return v.live()
	}
	r, err := v.named(id)
	return []record{r}, err
}
