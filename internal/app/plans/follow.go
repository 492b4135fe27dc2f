package plans

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Followed is the plan that a chat works on, as its file has it.
type Followed struct {
	stored
	// ranOutOfTime says that a look at the tree had to be given up.
	ranOutOfTime bool
}

// Follow finds a chat's plan: by the chat's id, else by the door's or the project's session,
// else the latest whose root holds the working directory. It returns nil if there is none.
func Follow(ws *workspace.Workspace, chat string) (*Followed, error) {
	if !safefile.IsDir(ws.PlansDir()) {
		return nil, nil
	}
	p, err := place{ws, chat}, error(nil)
	if chat == "" || len(chat) > plan.MaxSession || !p.exists() {
		if p, err = locate(ws); err != nil {
			return nil, err
		}
	}
	if !p.exists() {
		var found bool
		if p, found = latestHolding(ws, ws.WorkDir, projectPrefix); !found {
			p, found = latestHolding(ws, ws.WorkDir, "")
		}
		if !found {
			return nil, nil
		}
	}
	c, err := p.read()
	if err != nil {
		return nil, err
	}
	return &Followed{stored: stored{p, c}}, nil
}

// relative returns a path as the boxes name it, or false if it lies outside the root.
func (f *Followed) relative(path string) (string, bool) {
	return safefile.Below(safefile.Real(f.Root), safefile.Real(path))
}

// Veto refuses a write to files of which one belongs only to a removed box. It returns why, or "".
func (f *Followed) Veto(paths []string) string {
	if !slices.ContainsFunc(f.Boxes, func(b *plan.Box) bool { return b.Removed }) {
		return ""
	}
	for _, path := range paths {
		// The box is as much removed in the project's other git worktrees.
		if rel, inside := f.relative(cmp.Or(git.Counterpart(path, f.Root), path)); inside {
			if err := f.AllowWrite(rel); err != nil {
				return err.Error()
			}
		}
	}
	return ""
}

// Owns reports whether the file at path is among a box's files.
func (f *Followed) Owns(b *plan.Box, path string) bool {
	rel, inside := f.relative(path)
	return inside && plan.Compile(b.Files).Cover(rel, "")
}

// Compared returns the plan compared with its tree. It writes nothing. With ErrBehind, the View
// holds all the same, but knows only of the results of checks.
func (f *Followed) Compared(ctx context.Context) (View, error) {
	var pl *compared
	err := f.inTime(ctx, func(ctx context.Context) (err error) {
		pl, err = f.open(ctx)
		return err
	})
	if errors.Is(err, ErrBehind) {
		if pl, err = f.load(); err == nil {
			pl.takeInReports()
			return pl.view(), ErrBehind
		}
	}
	if err != nil {
		return View{}, err
	}
	return pl.view(), nil
}

// Start is what a command can prove, as things stood when it started.
type Start struct {
	Attempts []plan.Attempt
	// NotCounted says why the command is not the check that it resembles.
	NotCounted []string
}

// IsEmpty reports that the command has nothing to do with any check.
func (s Start) IsEmpty() bool { return len(s.Attempts)+len(s.NotCounted) == 0 }

// Starting notes the state of the boxes whose check is about to be run in dir.
func (f *Followed) Starting(ctx context.Context, command, dir string) (Start, error) {
	ids, whyNot := f.Proves(plan.Command{Text: command, Dir: dir, Resolve: safefile.Real})
	start := Start{NotCounted: whyNot}
	if len(ids) == 0 || !f.isRoot(f.Root) {
		return start, nil
	}
	pl, err := f.load()
	if err != nil {
		return start, err
	}
	// Only the files of these boxes are read, so that slow work elsewhere in the tree costs no result.
	var files []string
	for _, b := range pl.Where(func(b *plan.Box) bool { return slices.Contains(ids, b.ID) }) {
		files = append(files, b.Files...)
	}
	scope := pl.scope()
	scope.Only = plan.Compile(files)
	ctx, cancel := leavingTime(ctx)
	defer cancel()
	unseen := pl.lookAt(ctx, scope)
	f.ranOutOfTime = f.ranOutOfTime || errors.Is(unseen, context.DeadlineExceeded)
	pl.takeInReports()
	for _, id := range ids {
		attempt, err := pl.Begin(id, pl.tree)
		if err != nil {
			return start, err
		}
		if unseen != nil {
			attempt.Proof = ""
		}
		start.Attempts = append(start.Attempts, attempt)
	}
	return start, nil
}
