package failures

import (
	"cmp"
	"context"
	"errors"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/workspace"
)

// Learnt counts what Learn has kept.
type Learnt struct {
	// Failures counts the times that a command failed, without those that were known.
	Failures int
	// New counts the records that were added, and Fixed those that gained their first remedy.
	New, Fixed int
}

// Learn is Observe for past events, each chat's in their order. It offers and asks nothing, and what
// was forgotten stays so. Hooks wait while it writes, so give it a few thousand events at a time.
// Of the chats that are ongoing, more events may follow in a later call, however old these are.
func Learn(ctx context.Context, ws *workspace.Workspace, events []Event, ongoing ...string) (learnt Learnt, err error) {
	if err := ws.Writable(); err != nil {
		return learnt, err
	}
	if !Keeps(ws) {
		off := errors.New(`"failures" is false in the settings, so nothing was kept`)
		return learnt, cmp.Or(ws.Readable(), off)
	}
	var readings []*Reading
	stores := ws.ForAgent().Stores()
	for _, e := range events {
		e.By = Transcript
		if ws.Now().Sub(e.At) > failed.LongLife || !stores.KeepsFailure(e.Dir, e.Command) {
			continue
		}
		if r := Read(ws, e); !r.ignored {
			r.Shown, readings = nil, append(readings, r)
		}
	}
	if readings == nil {
		return learnt, nil
	}
	err = write(ctx, ws, func(l *ledger) error {
		for _, r := range readings {
			l.follow(r)
		}
		for _, chat := range ongoing {
			if t := l.trails[Event{By: Transcript, Chat: chat}.trailName()]; t != nil {
				t.ongoing = true
			}
		}
		learnt = l.gains()
		return nil
	})
	return learnt, err
}

// gains compares the changed records with their files.
func (l *ledger) gains() (learnt Learnt) {
	for id, r := range l.records {
		if r.Expired(l.now) {
			continue
		}
		old, err := readRecord(l.dir, id)
		if err != nil || old.Expired(l.now) {
			old = failed.New(id)
			learnt.New++
		}
		learnt.Failures += r.Count - old.Count
		if len(old.Steps) == 0 && len(r.Steps) > 0 {
			learnt.Fixed++
		}
	}
	return learnt
}
