package failures

import (
	"slices"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/output"
)

// follow applies an event to its chat's trail and to the records. It returns the id of the event's
// failure, and a failure that has passed and deserves a note.
func (l *ledger) follow(r *reading) (id string, worthNote *failed.Record) {
	t := l.trail(r.trailName())
	t.trim(r.At)
	defer t.trim(r.At)
	var repeated []*watch
	for _, w := range t.Watches {
		if record := l.recordIfRepeated(r, w); record != nil {
			if repeated = append(repeated, w); r.failure == nil && r.stillShows(record.Headline) {
				r.failure = r.describe()
			}
		}
	}
	if r.failure == nil {
		worthNote = l.pass(r, t, repeated)
	}
	if len(t.Watches) > 0 {
		deeds := r.deeds(r.script.working)
		if r.failure != nil && repeated != nil {
			// What came before the command has been done, and the command itself is no attempt.
			deeds = r.before(repeated[0])
		} else if r.failure != nil && r.script.onlyShows {
			return "", nil // a look that finds nothing, on the way to mending another failure
		}
		t.Deeds = append(t.Deeds, deeds...)
		for _, edit := range r.Edits {
			t.Deeds = append(t.Deeds, deed{Step: edit.step(r.Dir)})
		}
	}
	if r.failure != nil {
		id = l.fail(r, t, repeated)
	}
	return id, worthNote
}

func (l *ledger) recordIfRepeated(r *reading, w *watch) *failed.Record {
	if !r.script.repeats(w.Keys) {
		return nil
	}
	return l.record(w.ID)
}

// before returns what the script did before it ran a watch's command again.
func (r *reading) before(w *watch) []deed {
	deeds := r.deeds(r.script.working[:len(r.script.working)-len(w.Keys)])
	for i := range deeds {
		deeds[i].Failed = false
	}
	return deeds
}

func (l *ledger) pass(r *reading, t *trail, repeated []*watch) (worthNote *failed.Record) {
	for _, w := range repeated {
		more := r.before(w)
		if r.script.lead() != w.Lead { // it passed with another variable, or under sudo
			more = append(more, deed{Step: commandStep(r.script.working[len(r.script.working)-1])})
		}
		edited, seen := r.edited[w.ID]
		steps, vain := t.since(w, append(more, deedsOf(edited)...))
		record := l.record(w.ID)
		record.Try(vain)
		record.Passed(failed.Pass{
			At: r.At, Folder: r.Dir, Chat: r.wholeChat(), Steps: steps, Unseen: r.asksGit() && !seen,
		})
		if record.Note == "" && (w.Retried || len(vain) > 0 || record.Chats() > 1) {
			worthNote = record
		}
	}
	t.Watches = slices.DeleteFunc(t.Watches, func(w *watch) bool { return slices.Contains(repeated, w) })
	return worthNote
}

func deedsOf(steps []failed.Step) (deeds []deed) {
	for _, step := range steps {
		deeds = append(deeds, deed{Step: step})
	}
	return deeds
}

// fail counts the failure. Where the command had failed alike before, what was done since was in vain.
// Where it now fails in another way, that may have mended the first failure, whose watch goes on.
func (l *ledger) fail(r *reading, t *trail, repeated []*watch) (id string) {
	next := &watch{
		ID: r.failure.ID, At: r.At, Keys: r.script.keys, Lead: r.script.lead(), From: len(t.Deeds), Tree: r.tree,
	}
	for _, w := range repeated {
		next.Keys = w.Keys
		for i := w.From; i < len(t.Deeds); i++ {
			t.Deeds[i].Outlived = true
		}
		record := l.record(w.ID)
		if w.ID != next.ID && !sharesHeadline(&record.Failure, r.failure) {
			continue
		}
		steps, vain := t.since(w, deedsOf(r.edited[w.ID]))
		record.Try(append(vain, steps...))
		next.ID, next.Retried = w.ID, w.Retried || len(steps)+len(vain) > 0
	}
	t.Watches = slices.DeleteFunc(t.Watches, func(w *watch) bool {
		return w.ID == next.ID && slices.Equal(w.Keys, next.Keys)
	})
	if r.By == Transcript && r.At.Before(l.forgottenAt()[next.ID]) {
		return ""
	}
	record := l.recordOrNew(next.ID)
	if record == nil {
		return ""
	}
	sighting := failed.Sighting{At: r.At, Folder: r.Dir, Chat: r.wholeChat(), Learnt: r.By == Transcript}
	if r.Call != "" {
		sighting.Call = digest(r.Call)
	}
	if f := r.failure; record.See(sighting) && record.LastSeen.Equal(r.At) {
		record.Command, record.Folder, record.Exit = f.Command, f.Folder, f.Exit
		if f.ID == record.ID {
			record.Lines, record.Headline, record.Excerpt = f.Lines, f.Headline, f.Excerpt
		}
	}
	t.Watches = append(t.Watches, next)
	return next.ID
}

// sharesHeadline reports whether a later output still has the line that named a failure.
func sharesHeadline(earlier, later *failed.Failure) bool {
	headline := output.Form(earlier.Headline)
	return slices.ContainsFunc(later.Lines, func(line string) bool { return output.Form(line) == headline })
}
