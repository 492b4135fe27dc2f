package failures

import (
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/shellwords"
)

// follower applies one event to its chat's trail and to the records.
type follower struct {
	*ledger
	*Reading
	t *trail
	// mended is a failure that the event has found a remedy for.
	mended *failed.Record
	// repeated is the watch whose error the event shows again.
	repeated *watch
}

// follow returns the id of the event's failure, and a failure that it has mended.
func (l *ledger) follow(r *Reading) (id string, mended *failed.Record) {
	f := follower{ledger: l, Reading: r, t: l.trail(r.trailName())}
	f.t.past = r.By == Transcript
	f.t.trim(r.At)
	defer f.t.trim(r.At)
	f.takeEdits()
	if len(r.script.parts) == 0 {
		return "", nil
	}
	isGlance := r.failure != nil && r.script.onlyShows && r.clues.Missing == "" && len(f.t.Watches) > 0
	f.t.Watches = slices.DeleteFunc(f.t.Watches, f.settles)
	if len(f.t.Watches) > 0 {
		f.t.Steps = append(f.t.Steps, r.stepsTaken(len(r.script.parts), nil)...)
	}
	for _, p := range r.script.parts {
		f.t.edits(p.Edits())
	}
	// A look that finds nothing, on the way to mending another failure, is not one itself.
	if r.failure != nil && (!isGlance || f.repeated != nil) {
		id = f.fail()
	}
	return id, f.mended
}

func (f *follower) takeEdits() {
	edits := f.Edits
	if f.look != nil {
		edits = f.look.edits
	}
	for _, edit := range edits {
		f.t.edits(edit.File)
		if len(f.t.Watches) > 0 {
			f.t.Steps = append(f.t.Steps, takenStep{Step: edit.step(f.script.secrets(), f.Dir)})
		}
	}
	if f.look != nil && f.look.baseline != nil {
		f.t.Tree, f.t.Edited = f.look.baseline, nil
		for _, file := range f.t.Tree.Dirty {
			f.t.edits(file)
		}
	}
}

// settles learns what the command says of a watch's error, and reports whether the watch has ended.
func (f *follower) settles(w *watch) bool {
	w.Age++
	if w.Error == "" && f.record(w.ID) != nil { // version 1 kept no clues
		w.Clues = f.record(w.ID).Clues()
	}
	if w.Unkept != nil && f.record(w.ID) == nil {
		f.records[w.ID] = w.Unkept
		defer f.dropUnmended(w)
	}
	first, last, isAgain := f.rerun(w)
	switch {
	case f.shows(w), isAgain && f.hides(w):
		f.errorStayed(w, first, isAgain)
		return f.failure != nil
	case f.script.unparsed && !isAgain:
		return false
	case !w.Gone && w.Age <= correctionWindow && f.corrects(w):
		return true
	case !isAgain:
		f.answers(w)
		return false
	}
	ran, passed := f.outcomeOf(first, last)
	if ran {
		f.errorWent(w, f.stepsTaken(first, w.Others), passed)
	}
	return passed
}

// dropUnmended keeps a doubtful failure out of the store while it has no remedy.
func (f *follower) dropUnmended(w *watch) {
	if len(w.Unkept.Remedies) == 0 {
		delete(f.records, w.ID)
	}
}

// rerun finds a watch's command in the script.
func (f *follower) rerun(w *watch) (first, last int, found bool) {
	first, last, found = f.script.span(w.Keys)
	if found || w.Part == "" {
		return first, last, found
	}
	for _, at := range f.script.find(w.IsRerun) {
		if f.script.parts[at.part].dir == w.Dir {
			return at.part, at.part, true
		}
	}
	return 0, 0, false
}

func (f *follower) vote(result failed.Result) failed.Vote {
	return failed.Vote{Chat: f.wholeChat(), At: f.At, Result: result}
}

// errorStayed is for an error that is still there: what was done since was in vain.
func (f *follower) errorStayed(w *watch, first int, isAgain bool) {
	record := f.record(w.ID)
	f.repeated = w
	if record == nil || w.Gone {
		return
	}
	steps, vain := f.t.since(w, f.stepsTaken(first, w.Others))
	record.Retract(f.wholeChat(), w.At)
	record.Blame(steps, f.clues.Part, f.vote(failed.InVain))
	if isAgain {
		record.Try(append(vain, steps...))
		f.noteFailed(w, append(vain, steps...))
	}
	w.From = len(f.t.Steps)
}

// errorWent is for a command that has run again without its error. If it fails in another way, the watch
// goes on, since a later step may take the place of one that only changed the error.
func (f *follower) errorWent(w *watch, more []takenStep, passed bool) {
	record := f.record(w.ID)
	if record == nil || !passed && (w.Gone || w.Key == "" || f.clues.Key == "") {
		return
	}
	steps, vain := f.t.since(w, more)
	// After a removal, the command may as well fail earlier, for want of what is gone.
	isToBlame := func(step failed.Step) bool { return f.clues.IsOwnErrorOf(step, w.Clues) || w.IsStrayRemoval(step) }
	if !passed && slices.ContainsFunc(steps, isToBlame) {
		record.Try(append(vain, steps...))
		w.From = len(f.t.Steps)
		return
	}
	if !w.Gone {
		w.Gone, w.Until = true, len(f.t.Steps)-w.From+len(more)
	}
	record.Try(vain)
	record.Retract(f.wholeChat(), w.At)
	tied, tie := w.Tied(steps)
	f.noteWent(w, steps, failed.Remedy{Steps: tied})
	if tied != nil && !f.script.unparsed {
		isUnderWay := slices.ContainsFunc(tied, func(step failed.Step) bool { return f.isOwn(step.Edited()) && w.wasEditing(step.Edited()) })
		f.credit(w, failed.Remedy{Steps: tied, Tie: tie, Minor: isUnderWay}, failed.Worked)
	} else if passed {
		record.Passed(f.At, len(steps) > 0 || f.asksGit() && (f.look == nil || !f.look.compared))
	}
}

// corrects reports whether a stage of the script has done the job of the one that failed.
func (f *follower) corrects(w *watch) bool {
	if w.Part == "" || w.Key == "" || w.Doubtful {
		return false
	}
	for _, at := range f.script.find(func(s shellwords.Stage) bool { return len(s.Words) > 0 }) {
		inItsPlace := w.Around != "" && w.Around == f.script.around(at)
		if w.Corrected(f.script.stage(at), inItsPlace) == nil || slices.Contains(w.Others, f.script.parts[at.part].key) {
			continue
		}
		// Only now is it worth masking, and the change is taken from what may be kept.
		worked := failed.Step{Command: keptStage(f.script, at)}
		kept := shellwords.Pipelines(worked.Command)
		ran, passed := f.outcomeOf(at.part, at.part)
		if len(kept) != 1 || !ran || f.hides(w) {
			continue
		}
		change := w.Corrected(kept[0].Stages[0], inItsPlace)
		steps, _ := f.t.since(w, f.stepsTaken(at.part, w.Others))
		if change == nil || len(steps) > 0 && !w.Demands(change) || f.record(w.ID) == nil {
			continue
		}
		if !passed && (f.clues.Key == "" || f.clues.Missing != "" || f.clues.IsOwnErrorOf(worked, w.Clues)) {
			f.record(w.ID).Try([]failed.Step{worked})
			w.Age = correctionWindow // what comes next corrects this attempt
			continue
		}
		result := failed.Unchecked
		if passed {
			result = failed.Worked
		}
		f.record(w.ID).Retract(f.wholeChat(), w.At)
		found := failed.Remedy{Steps: []failed.Step{worked}, Change: change, Minor: change.IsTypo()}
		if w.Missing != "" {
			found.Tie = failed.Alone
		}
		f.credit(w, found, result)
		f.noteWent(w, found.Steps, found)
		return true
	}
	return false
}

// answers counts a step that is plainly meant for the error, since the failed command is often not run again.
func (f *follower) answers(w *watch) {
	if w.Gone || w.Age > correctionWindow || w.Key == "" {
		return
	}
	steps, _ := new(trail).since(w, f.stepsTaken(len(f.script.parts), w.Others))
	if slices.ContainsFunc(steps, w.Answers) && f.record(w.ID) != nil {
		if tied, tie := w.Tied(steps); tied != nil {
			f.credit(w, failed.Remedy{Steps: tied, Tie: tie}, failed.Unchecked)
		}
	}
}

// isOwn reports whether a file is the project's, and not one of the machine or of a dependency.
func (f *follower) isOwn(file string) bool {
	isInstalled := strings.Contains(file, "site-packages/") || strings.Contains(file, "node_modules/")
	return !isInstalled && (!filepath.IsAbs(file) || safefile.Within(f.projects.of(f.Dir), safefile.Real(file)))
}

func (f *follower) credit(w *watch, found failed.Remedy, result failed.Result) {
	if w.Doubtful && (found.Minor || found.Tie != failed.Named && found.Steps[0].Edited() == "") {
		return
	}
	found.Folder, found.Program = f.Dir, w.Program()
	f.mended = f.record(w.ID)
	f.mended.Credit(found, f.vote(result))
}

// fail counts the event's failure, and begins to watch it.
func (f *follower) fail() (id string) {
	w := &watch{ID: f.failure.ID, At: f.At, Clues: f.clues, From: len(f.t.Steps), Edited: slices.Clone(f.t.Edited)}
	if f.repeated != nil {
		w.Edited = f.repeated.Edited
		if f.repeated.Key == w.Key {
			w.ID, w.Note = f.repeated.ID, f.repeated.Note
		}
	}
	for i, p := range f.script.parts {
		if slices.ContainsFunc(f.suspects, func(at place) bool { return at.part == i }) {
			w.Keys, w.Dir = append(w.Keys, p.key), p.dir
		} else {
			w.Others = append(w.Others, p.key)
		}
	}
	if len(f.suspects) == 1 {
		w.Around = f.script.around(f.suspects[0])
	}
	isForgotten := func(id string) bool { return f.At.Before(f.forgottenAt()[id]) }
	if f.By == Transcript && (isForgotten(w.ID) || isForgotten(f.failure.Fingerprint)) {
		return ""
	}
	record := f.record(w.ID)
	w.Doubtful = f.doubtful
	if record == nil && w.Doubtful {
		record = failed.New(w.ID)
		w.Unkept = record
	} else if record = f.recordOrNew(w.ID); record == nil {
		return ""
	}
	sighting := failed.Sighting{At: f.At, Folder: f.Dir, Chat: f.wholeChat(), Learnt: f.By == Transcript}
	if f.Call != "" {
		sighting.Call = digest(f.Call)
	}
	record.Minor = w.OfTest && len(w.Edited) > 0 || slices.ContainsFunc(w.Files, w.wasEditing)
	if now := f.failure; record.See(sighting) && record.LastSeen.Equal(f.At) {
		record.Command, record.Folder, record.Exit, record.Fingerprint = now.Command, now.Folder, now.Exit, now.Fingerprint
		record.Lines, record.Headline, record.Excerpt = now.Lines, now.Headline, now.Excerpt
	}
	if !isBinary(f.Output) {
		f.t.Watches = append(f.t.Watches, w)
	}
	if w.Unkept != nil {
		return ""
	}
	return w.ID
}
