package failures

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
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
	keeper, err := ws.Stores().Keeper()
	return err == nil && !keeper.Settings.NoFailures
}

// Offers reports whether there may be remedies to offer. There may be under --read-only too.
func Offers(ws *workspace.Workspace) bool {
	return !ws.Settings.NoFailures && ws.Stores().SearchesFailures() && safefile.IsDir(ws.FailuresDir())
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
			outcome.Notice = "Failed commands are now kept, masked and for you alone, in " + l.dir + ".\n" + howToStop
			return l.put(noticed, []byte{}, time.Time{})
		}
		return nil
	})
	if err == nil && worthNote != nil {
		outcome.Ask = askFor(worthNote)
	}
	return outcome, err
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

func askFor(r *failed.Record) string {
	const shortID, longestCommand = 8, 60
	why := "took more than one attempt"
	if r.Chats() > 1 {
		why = "has come back"
	}
	return fmt.Sprintf("`%s` passes now. Its failure %s and has no note; "+
		"`fieldnotes new --from-failure %s` writes one.",
		shortCommand(r.Command, longestCommand), why, r.ID[:shortID])
}
