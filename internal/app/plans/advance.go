package plans

import (
	"context"
	"errors"
	"slices"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/plan"
)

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

// Advance brings the plan up to date after a step. A step that changes nothing takes no lock. The
// Progress holds even with an error, and the result of a check is kept before anything can be slow.
func (f *Followed) Advance(ctx context.Context, step Step) (Progress, error) {
	progress := Progress{NotCounted: step.NotCounted}
	if f.ReadOnly {
		return progress, nil
	}
	var submitted string
	var err error
	if r := f.reportOf(step); len(r.Attempts)+len(r.Writes) > 0 {
		if submitted, err = f.submit(ctx, r); err != nil {
			return progress, err
		}
	}
	var edits []string
	takesEdits := step.TakeEdits && f.HasUnread()
	takeEdits := func(pl *compared) { edits = pl.takeEditsForHook() }
	err = f.inTime(ctx, func(ctx context.Context) error {
		pl, err := f.open(ctx)
		if err != nil {
			return err
		}
		progress.add(f.Plan, pl, submitted)
		if takesEdits {
			_, err = pl.change(ctx, func(pl *compared) error { takeEdits(pl); return nil })
		} else {
			_, err = pl.saved(ctx)
		}
		return err
	})
	if errors.Is(err, ErrBehind) && takesEdits {
		err = f.changeUnseen(ctx, takeEdits)
	}
	if err == nil {
		progress.Edits = edits
	}
	return progress, err
}

func (f *Followed) reportOf(step Step) report {
	r := report{Plan: f.ID, Attempts: step.Attempts, Exit: step.Exit}
	if len(r.Attempts) > 0 {
		r.Output = maskedEnd(f.SecretsAt(f.Root), step.Output)
	}
	passMayWait := len(step.Writes) > 0 && len(f.reports()) > 0
	for _, path := range step.Writes {
		undoes := func(b *plan.Box) bool {
			return b.IsStep() && (b.Status == plan.Done || passMayWait) && f.Owns(b, path)
		}
		if slices.ContainsFunc(f.Boxes, undoes) {
			rel, _ := f.relative(path)
			r.Writes = append(r.Writes, rel)
		}
	}
	return r
}

func (p *Progress) add(before *plan.Plan, now *compared, submitted string) {
	for _, refused := range now.refusals[submitted] {
		p.NotCounted = append(p.NotCounted, "the check of box "+refused.box+" does not count: "+refused.why)
	}
	p.Written = plan.IDs(now.Where(func(b *plan.Box) bool {
		old := before.Box(b.ID)
		return old != nil && b.Writes > old.Writes
	}))
}

func (pl *compared) takeEditsForHook() (edits []string) {
	if dropped := pl.DroppedNotice(); dropped != "" {
		edits = []string{"(" + dropped + ")"}
	}
	return append(edits, pl.TakeEdits(editsThatFit(pl.Edits, hookRoom))...)
}

// changeUnseen edits the plan as it is stored, and leaves the tree and the reports to the next look.
func (f *Followed) changeUnseen(ctx context.Context, edit func(*compared)) error {
	ctx, cancel := leavingTime(ctx)
	defer cancel()
	return f.Write(ctx, func(files *exporter.Files) error {
		pl, err := f.load()
		if err != nil {
			return err
		}
		pl.waiting = nil
		edit(pl)
		return pl.save(files)
	})
}

// hookRoom is how many bytes of edits one hook passes on: agents cut what is longer.
const hookRoom = 4000
