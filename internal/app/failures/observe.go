package failures

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/failure"
	"fieldnotes/internal/workspace"
)

const howToStop = `"failures": false in the settings stops that; see ` + "`fieldnotes failures --help`."

// Kept tells a person that failures are kept, and how to stop it.
const Kept = "Hooks and `run` keep failed commands on this machine. " + howToStop

// Keeps reports whether failures are kept: not under --read-only, and not if the settings of this
// store or of the one that would hold them say no. For an agent, that store's AI switch must be on.
func Keeps(ws *workspace.Workspace) bool {
	if ws.ReadOnly || ws.Settings.NoFailures || ws.Readable() != nil {
		return false
	}
	keeper, err := ws.Keeper()
	return err == nil && !keeper.Settings.NoFailures
}

// Offers reports whether there may be remedies to offer. There may be under --read-only too.
func Offers(ws *workspace.Workspace) bool {
	return !ws.Settings.NoFailures && ws.SearchesFailures() && safefile.IsDir(ws.FailuresDir())
}

// Observe keeps what an event tells of a failure. While its chat has no failure that waits to pass,
// a command that passes and an edit cost one look at a file.
func Observe(ctx context.Context, ws *workspace.Workspace, e Event) (outcome Outcome, err error) {
	path := trailPath(ws.FailuresDir(), e.trailName())
	waiting := safefile.Exists(path)
	if !waiting && !e.MayHaveFailed() {
		return outcome, nil
	}
	if e.At.IsZero() {
		e.At = ws.Now()
	}
	r := read(e)
	if r.ignored || !waiting && r.failure == nil || !Keeps(ws) {
		return outcome, nil
	}
	if e.asksGit() {
		r.askGit(ctx, readJSON[trail](path))
	}
	var worthNote *failed.Record
	err = write(ctx, ws, func(l *ledger) error {
		outcome.ID, worthNote = l.follow(r)
		if noticed := filepath.Join(l.dir, noticeFile); outcome.ID != "" && !safefile.Exists(noticed) {
			outcome.Notice = fmt.Sprintf("Failed commands and what mends them are now kept, masked and for you alone, in %s. %s",
				l.dir, howToStop)
			return l.put(noticed, []byte{}, time.Time{})
		}
		return nil
	})
	if err == nil && worthNote != nil && isNews(ctx, ws, e.Chat, "asked") {
		outcome.Ask = askFor(worthNote)
	}
	return outcome, err
}

// Learnt counts what Learn has kept.
type Learnt struct {
	// Failures counts the times that a command failed, without those that were known.
	Failures int
	// New counts the records that were added, and Fixed those that gained their first remedy.
	New, Fixed int
}

// Learn is Observe for past events, each chat's in their order. It offers and asks nothing, and what
// was forgotten stays so. Hooks wait while it writes, so give it whole chats, a few thousand events at a time.
func Learn(ctx context.Context, ws *workspace.Workspace, events []Event) (learnt Learnt, err error) {
	if err := ws.Writable(); err != nil {
		return learnt, err
	}
	if !Keeps(ws) {
		return learnt, errors.Join(ws.Readable(), errors.New(`"failures" is false in the settings, so nothing was kept`))
	}
	var readings []*reading
	waiting := map[string]bool{}
	for _, e := range events {
		e.By = Transcript
		if _, known := waiting[e.Chat]; !known {
			waiting[e.Chat] = safefile.Exists(trailPath(ws.FailuresDir(), e.trailName()))
		}
		if ws.Now().Sub(e.At) > failed.LongLife || !waiting[e.Chat] && !e.MayHaveFailed() {
			continue
		}
		if r := read(e); !r.ignored && (waiting[e.Chat] || r.failure != nil) {
			readings, waiting[e.Chat] = append(readings, r), true
		}
	}
	if readings == nil {
		return learnt, nil
	}
	err = write(ctx, ws, func(l *ledger) error {
		for _, r := range readings {
			l.follow(r)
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
		if learnt.Failures += r.Count - old.Count; len(old.Steps) == 0 && len(r.Steps) > 0 {
			learnt.Fixed++
		}
	}
	return learnt
}

// askGit looks at the work tree if the command has failed, or is one that had.
func (r *reading) askGit(ctx context.Context, t trail) {
	watches := slices.DeleteFunc(t.Watches, func(w *watch) bool { return w == nil || !r.script.repeats(w.Keys) })
	if r.failure == nil && len(watches) == 0 {
		return
	}
	r.tree, r.edited = lookAtTree(ctx, r.Dir), map[string][]failed.Step{}
	for _, w := range watches {
		if r.tree != nil && w.Tree != nil {
			r.edited[w.ID] = r.tree.editedSince(ctx, w.Tree, r.Event)
		}
	}
}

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
		record.Passed(failed.Pass{At: r.At, Folder: r.Dir, Chat: digest(r.Chat), Steps: steps, Unseen: r.asksGit() && !seen})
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
	next := &watch{ID: r.failure.ID, At: r.At, Keys: r.script.keys, Lead: r.script.lead(), From: len(t.Deeds), Tree: r.tree}
	for _, w := range repeated {
		next.Keys = w.Keys
		record := l.record(w.ID)
		if w.ID != next.ID && !sharesHeadline(&record.Failure, r.failure) {
			continue
		}
		steps, vain := t.since(w, deedsOf(r.edited[w.ID]))
		record.Try(append(vain, steps...))
		next.ID, next.Retried = w.ID, w.Retried || len(steps)+len(vain) > 0
	}
	t.Watches = slices.DeleteFunc(t.Watches, func(w *watch) bool { return w.ID == next.ID && slices.Equal(w.Keys, next.Keys) })
	if r.By == Transcript && r.At.Before(l.forgottenAt()[next.ID]) {
		return ""
	}
	record := l.recordOrNew(next.ID)
	if record == nil {
		return ""
	}
	sighting := failed.Sighting{At: r.At, Folder: r.Dir, Chat: digest(r.Chat), Learnt: r.By == Transcript}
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
	headline := failure.Steady(earlier.Headline)
	return slices.ContainsFunc(later.Lines, func(line string) bool { return failure.Steady(line) == headline })
}

func askFor(r *failed.Record) string {
	const shortID, longestCommand = 8, 60
	why := "took more than one attempt"
	if r.Chats() > 1 {
		why = "has come back"
	}
	return fmt.Sprintf("`%s` passes now. Its failure %s and has no note; `fieldnotes new --from-failure %s` writes one.",
		shortCommand(r.Command, longestCommand), why, r.ID[:shortID])
}
