package plans

import (
	"context"
	"errors"
	"time"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// ErrBehind reports that a plan's tree could not be looked at in the time that the caller has.
// Nothing is lost, and CatchUp does the work.
var ErrBehind = errors.New("the plan has yet to catch up with its files; `fieldnotes canvas` waits for that")

// leavingTime ends before ctx does, so that a hook can still say what it has found elsewhere.
func leavingTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, limited := ctx.Deadline(); limited {
		return context.WithTimeout(ctx, time.Until(deadline)*3/4)
	}
	return context.WithCancel(ctx)
}

// inTime runs work that looks at the tree, unless that would repeat what CatchUp is doing.
func (f *Followed) inTime(ctx context.Context, work func(context.Context) error) error {
	if _, limited := ctx.Deadline(); limited && (f.ranOutOfTime || safefile.IsLocked(f.catchUpLock())) {
		return ErrBehind
	}
	ctx, cancel := leavingTime(ctx)
	defer cancel()
	err := work(ctx)
	f.ranOutOfTime = errors.Is(err, context.DeadlineExceeded)
	if f.ranOutOfTime {
		return ErrBehind
	}
	return err
}

// NeedsCatchUp reports whether a look ran out of time, and nobody has taken it over.
func (f *Followed) NeedsCatchUp() bool {
	return f.ranOutOfTime && !f.ReadOnly && !safefile.IsLocked(f.catchUpLock())
}

// SessionName is the --session by which CatchUp finds this plan.
func (f *Followed) SessionName() string { return f.session }

func (p place) catchUpLock() string { return p.Path(p.snapshotName() + ".lock") }

// CatchUp brings the plan up to date and saves it, however long that takes, unless another process
// is doing so. Only the saving holds the store's lock.
func CatchUp(ctx context.Context, ws *workspace.Workspace) error {
	p, err := existing(ws)
	if err != nil || safefile.IsLocked(p.catchUpLock()) {
		return err
	}
	unlock, err := p.Lock(ctx, p.catchUpLock())
	if err != nil {
		return err
	}
	defer unlock()
	_, err = p.current(ctx)
	return err
}
