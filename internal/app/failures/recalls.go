package failures

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Recalls is how often, and when last, a failed command has brought a note back on this machine.
type Recalls struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
	// Outcomes are the latest of those that could be told, the oldest first.
	Outcomes []NoteOutcome `json:"outcomes,omitempty"`
}

// Words says how often the note has helped or, if that is not known, how often it was recalled.
func (r *Recalls) Words() string {
	helps := slices.DeleteFunc(slices.Clone(r.Outcomes), func(o NoteOutcome) bool { return o.Result != Helped })
	switch {
	case len(r.Outcomes) == 0:
		return "recalled " + plain.Count(r.Count, "time") + ", last on " + r.Last.Local().Format(time.DateOnly)
	case len(helps) == 0:
		return "helped 0 of " + plain.Count(len(r.Outcomes), "time")
	}
	last := helps[len(helps)-1].At.Local().Format("2 January")
	return fmt.Sprintf("helped %d of %s, last on %s", len(helps), plain.Count(len(r.Outcomes), "time"), last)
}

func (r *Recalls) add(other *Recalls) {
	r.Count += other.Count
	if other.Last.After(r.Last) {
		r.Last = other.Last
	}
	for _, o := range other.Outcomes {
		r.put(o)
	}
}

// put replaces what was known of the same arrival.
func (r *Recalls) put(o NoteOutcome) {
	const most = 20
	r.Outcomes = append(slices.DeleteFunc(r.Outcomes, func(old NoteOutcome) bool { return old.At.Equal(o.At) }), o)
	slices.SortStableFunc(r.Outcomes, func(a, b NoteOutcome) int { return a.At.Compare(b.At) })
	r.Outcomes = r.Outcomes[max(0, len(r.Outcomes)-most):]
}

// AllRecalls returns them by the path of the note's file.
func AllRecalls(ws *workspace.Workspace) map[string]*Recalls {
	if ws.FailuresDir() == "" {
		return nil
	}
	return readRecalls(ws.FailuresDir(), ws.Now())
}

func readRecalls(dir string, now time.Time) map[string]*Recalls {
	all := map[string]*Recalls{}
	maps.Copy(all, readJSON[map[string]*Recalls](filepath.Join(dir, recallsFile)))
	maps.DeleteFunc(all, func(_ string, r *Recalls) bool { return r == nil || now.Sub(r.Last) > failed.LongLife })
	return all
}

func (l *ledger) allRecalls() map[string]*Recalls {
	if l.recalls == nil {
		l.recalls = readRecalls(l.dir, l.now)
	}
	return l.recalls
}

func (l *ledger) recallsOf(path string) *Recalls {
	if l.allRecalls()[path] == nil {
		l.recalls[path] = &Recalls{Last: l.now}
	}
	return l.recalls[path]
}

// Note is a note that was told for a failure.
type Note struct{ ID, Path, Fix string }

// Recalled counts a recall of a note. If the failure with that id was kept, the note covers it, and what
// the chat does next will show whether the note helps.
func Recalled(ctx context.Context, ws *workspace.Workspace, r *Reading, id string, note Note) error {
	if !Keeps(ws) {
		return nil
	}
	return write(ctx, ws, func(l *ledger) error {
		recalls := l.recallsOf(note.Path)
		recalls.Count, recalls.Last = recalls.Count+1, l.now
		if l.record(id) == nil {
			return nil
		}
		l.record(id).Cover(note.ID)
		for _, w := range l.trail(r.trailName()).Watches {
			if w != nil && w.ID == id && (w.Note == nil || w.Note.Path != note.Path) {
				w.Note = &arrival{Path: note.Path, At: l.now, Fix: failed.Fix(secret.Mask(note.Fix))}
			}
		}
		return nil
	})
}
