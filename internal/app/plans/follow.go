package plans

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Followed is the plan that a chat works on, as its file has it.
type Followed struct{ stored }

// Follow finds a chat's plan: by the chat's id, else by the door's or the project's session,
// else the latest whose root holds the working directory. It returns nil if there is none.
func Follow(ws *workspace.Workspace, chat string) (*Followed, error) {
	followed, err := followIn(ws, chat)
	if followed == nil && err == nil {
		if former := ws.Former(); former != nil {
			return followIn(former, chat)
		}
	}
	return followed, err
}

func followIn(ws *workspace.Workspace, chat string) (*Followed, error) {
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
		near := holding(ws, ws.WorkDir)
		if len(near) == 0 {
			return nil, nil
		}
		p = near[max(0, slices.IndexFunc(near, func(p place) bool { return strings.HasPrefix(p.session, projectPrefix) }))]
	}
	c, err := p.read()
	if err != nil {
		return nil, err
	}
	return &Followed{stored{p, c}}, nil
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

// Compared returns the plan compared with its tree. It writes nothing.
func (f *Followed) Compared(ctx context.Context) (View, error) {
	pl, err := f.open(ctx)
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
	if len(ids) == 0 {
		return start, nil
	}
	pl, err := f.current(ctx)
	if err != nil || pl.snapshot == nil {
		return start, err
	}
	for _, id := range ids {
		attempt, err := pl.Begin(id, pl.tree)
		if err != nil {
			return start, err
		}
		start.Attempts = append(start.Attempts, attempt)
	}
	return start, nil
}

// Step is something that an agent has done.
type Step struct {
	Start
	// Exit is nil if the command's status is unknown.
	Exit   *int
	Output string
	// Writes are the absolute paths that a tool has written.
	Writes []string
	// TakeEdits says that the operator's edits will reach the agent.
	TakeEdits bool
}

// Progress is what a step meant for the plan.
type Progress struct {
	// Written are the boxes whose files have changed since the plan was last saved.
	Written    []string
	NotCounted []string
	Edits      []string
}

// Advance brings the plan up to date after a step. A step that changes nothing takes no lock.
func (f *Followed) Advance(ctx context.Context, step Step) (Progress, error) {
	progress := Progress{NotCounted: step.NotCounted}
	if f.ReadOnly {
		return progress, nil
	}
	intoDone := slices.DeleteFunc(slices.Clone(step.Writes), func(path string) bool {
		return !slices.ContainsFunc(f.Boxes, func(b *plan.Box) bool { return b.IsStep() && b.Status == plan.Done && f.Owns(b, path) })
	})
	edit := func(pl *compared) error {
		for _, path := range intoDone {
			// The snapshot leaves out ignored files, which may be caches. This one was written on purpose.
			rel, _ := f.relative(path)
			if pl.snapshot != nil && !slices.ContainsFunc(pl.tree, func(file plan.File) bool { return file.Path == rel }) {
				pl.Observe([]plan.Write{{File: plan.File{Path: rel, Sum: 1}}}, pl.tree)
				pl.revised = true
			}
		}
		for _, attempt := range step.Attempts {
			if pl.snapshot == nil {
				return pl.rootGone()
			}
			if why := pl.Finish(attempt, step.Exit, maskedEnd(step.Output), pl.tree); why != "" {
				progress.NotCounted = append(progress.NotCounted, "the check of box "+attempt.Box+" does not count: "+why)
			}
			pl.revised = pl.revised || step.Exit != nil
		}
		if step.TakeEdits {
			if dropped := pl.DroppedNotice(); dropped != "" {
				progress.Edits = []string{"(" + dropped + ")"}
			}
			progress.Edits = append(progress.Edits, pl.TakeEdits(editsThatFit(pl.Edits, hookRoom))...)
		}
		return nil
	}
	var pl *compared
	var err error
	if len(step.Attempts)+len(intoDone) > 0 || (step.TakeEdits && f.HasUnread()) {
		pl, err = f.change(ctx, edit)
	} else {
		pl, err = f.current(ctx)
	}
	if err != nil {
		return Progress{}, err
	}
	progress.Written = plan.IDs(pl.Where(func(b *plan.Box) bool {
		before := f.Box(b.ID)
		return before != nil && b.Writes > before.Writes
	}))
	return progress, nil
}

// hookRoom is how many bytes of edits one hook passes on: agents cut what is longer.
const hookRoom = 4000
