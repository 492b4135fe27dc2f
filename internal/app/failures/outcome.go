package failures

import (
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
)

// NoteResult is what came of a note that arrived for a failure.
type NoteResult string

// The results.
const (
	// Helped says that the error went after the note's own steps, and NoHelp that it stayed.
	Helped NoteResult = "helped"
	NoHelp NoteResult = "failed"
	// PassedOver says that the error went after other steps, and the note's were not tried.
	PassedOver NoteResult = "passed-over"
)

// NoteOutcome is the result of one arrival of a note.
type NoteOutcome struct {
	At      time.Time  `json:"at"`
	Failure string     `json:"failure"`
	Result  NoteResult `json:"result"`
	// Instead are the steps that helped, if those were not the note's.
	Instead []string `json:"instead,omitempty"`
}

// arrival is a note that was told for a watch's failure.
type arrival struct {
	Path string     `json:"path"`
	At   time.Time  `json:"at"`
	Fix  failed.Fix `json:"fix"`
	// WasTried says that the error has stayed after a step of the fix.
	WasTried bool `json:"was_tried,omitempty"`
}

func (l *ledger) keepOutcome(w *watch, result NoteResult, instead []failed.Step) {
	l.recallsOf(w.Note.Path).put(NoteOutcome{w.Note.At, w.ID, result, failed.Summary{Steps: instead}.Remedy()})
}

// noteFailed is for an error that has stayed after steps. The rest of the fix may yet put that right.
func (l *ledger) noteFailed(w *watch, steps []failed.Step) {
	if w.Note != nil && slices.ContainsFunc(steps, w.Note.Fix.Advises) {
		w.Note.WasTried = true
		l.keepOutcome(w, NoHelp, nil)
	}
}

// noteWent is for an error that has gone after steps, of which the remedy has those that are tied to it.
// It keeps nothing where the note's steps and others may each have done it.
func (l *ledger) noteWent(w *watch, steps []failed.Step, remedy failed.Remedy) {
	if w.Note == nil {
		return
	}
	fix := w.Note.Fix
	isOwn := slices.ContainsFunc(steps, fix.Advises) && (remedy.Steps == nil || slices.ContainsFunc(remedy.Steps, fix.Advises))
	isOther := remedy.Steps != nil && !slices.ContainsFunc(steps, func(step failed.Step) bool { return !fix.Excludes(step) })
	switch {
	case isOwn, remedy.Change != nil && fix.AdvisesChange(remedy.Change):
		l.keepOutcome(w, Helped, nil)
	case w.Note.WasTried && !slices.ContainsFunc(steps, fix.Advises):
		l.keepOutcome(w, NoHelp, remedy.Steps)
	case isOther:
		l.keepOutcome(w, PassedOver, remedy.Steps)
	}
}

// forgetOutcomes drops the outcomes that came of some failures, since they hold their steps.
func (l *ledger) forgetOutcomes(ids []string) {
	for _, r := range l.allRecalls() {
		r.Outcomes = slices.DeleteFunc(r.Outcomes, func(o NoteOutcome) bool { return slices.Contains(ids, o.Failure) })
	}
}

// Doubt returns the outcomes since a time that speak against the note, if it has not helped after them.
// One failed fix is enough, but being passed over once is not.
func (r *Recalls) Doubt(since time.Time) []NoteOutcome {
	from := len(r.Outcomes)
	for from > 0 && r.Outcomes[from-1].Result != Helped && r.Outcomes[from-1].At.After(since) {
		from--
	}
	against := r.Outcomes[from:]
	if len(against) == 1 && against[0].Result == PassedOver {
		return nil
	}
	return against
}
