package failures

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/partial"
	"fieldnotes/internal/workspace"
)

// Cover names the note that covers the failure with that id, if that is kept, or with "" says that none does.
func Cover(ctx context.Context, ws *workspace.Workspace, id, note string) error {
	return changeRecord(ctx, ws, id, func(r *failed.Record) { r.Cover(note) })
}

// MadeInto is Cover for a note that was made of the failure.
func MadeInto(ctx context.Context, ws *workspace.Workspace, id, note string) error {
	return changeRecord(ctx, ws, id, func(r *failed.Record) {
		r.MadeNote = note
		r.Cover(note)
	})
}

func changeRecord(ctx context.Context, ws *workspace.Workspace, id string, edit func(*failed.Record)) error {
	if !safefile.Exists(recordPath(ws.FailuresDir(), id)) {
		return nil
	}
	return write(ctx, ws, func(l *ledger) error {
		if r := l.record(id); r != nil {
			edit(r)
		}
		return nil
	})
}

// Forget removes the failure with that whole id, or with "" all, and what was noted on the way to
// mending it. It returns the ids. Only those and the time stay, so that Learn passes them over.
func Forget(ctx context.Context, ws *workspace.Workspace, id string) (gone []string, err error) {
	if gone, err = ids(ws); err != nil {
		return nil, err
	}
	if id != "" && !slices.Contains(gone, id) {
		return nil, cmp.Or(partial.Check(gone, id), noSuch(id))
	} else if id != "" {
		gone = []string{id}
	}
	if !safefile.IsDir(ws.FailuresDir()) {
		return []string{}, nil
	}
	return append([]string{}, gone...), write(ctx, ws, func(l *ledger) error {
		forgotten := l.forgottenAt()
		maps.DeleteFunc(forgotten, func(_ string, at time.Time) bool { return l.now.Sub(at) > failed.LongLife })
		for _, id := range gone {
			forgotten[id] = l.now
		}
		err := l.putJSON(filepath.Join(l.dir, forgottenFile), forgotten)
		for _, id := range gone {
			err = errors.Join(err, l.remove(id))
		}
		l.forgetOutcomes(gone)
		names, _ := records.Entries(filepath.Join(l.dir, chatsFolder))
		for _, name := range names {
			if !strings.Contains(name, "-") { // the others are no trails
				t := l.trail(name)
				t.Watches = slices.DeleteFunc(t.Watches, func(w *watch) bool {
					return w == nil || id == "" || w.ID == id
				})
				t.Edited = nil
				t.trim(l.now)
			}
		}
		l.tidy(l.dir)
		l.tidy(l.mendedDir())
		return err
	})
}
