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

// Keeps reports whether the failures of commands in the working folder are kept.
func Keeps(ws *workspace.Workspace) bool { return ws.Stores().KeepsFailure(ws.WorkDir, "") }

// Observe keeps what an event tells of a failure. While its chat has no failure that waits to pass,
// a command that passes costs one look at a file.
func Observe(ctx context.Context, ws *workspace.Workspace, r *Reading) (outcome Outcome, err error) {
	path := trailPath(ws.FailuresDir(), r.trailName())
	t := readJSON[trail](path)
	if r.ignored || r.failure == nil && len(t.Watches) == 0 && !r.startsWork(ws, &t) || !ws.Stores().KeepsFailure(r.Dir, r.Command) {
		return outcome, nil
	}
	if r.asksGit() {
		r.look = r.lookAtTree(ctx, t, path)
	}
	var mended *failed.Record
	err = write(ctx, ws, func(l *ledger) error {
		outcome.ID, mended = l.follow(r)
		if r.look != nil {
			l.snapshots[r.trailName()] = r.look.snapshot
		}
		if noticed := filepath.Join(l.dir, noticeFile); outcome.ID != "" && !safefile.Exists(noticed) {
			outcome.Notice = "Failed commands are now kept, masked and for you alone, in " + l.dir + ".\n" + howToStop
			return l.put(noticed, []byte{}, time.Time{})
		}
		return nil
	})
	if err == nil && mended != nil && NeedsNote(mended) {
		const shortID = 8
		outcome.Ask = fmt.Sprintf("The failure that was just mended has come back, and has no note; "+
			"`fieldnotes new --from-failure %s` writes one.", mended.ID[:shortID])
	}
	return outcome, err
}

// startsWork reports whether an agent edits a kind of file for the first time. That is worth noting, but
// not worth a store of its own.
func (r *Reading) startsWork(ws *workspace.Workspace, t *trail) bool {
	isNew := slices.ContainsFunc(r.Edits, func(e Edit) bool { return t.edits(e.File) }) ||
		slices.ContainsFunc(r.script.parts, func(p part) bool { return t.edits(p.Edits()) })
	if !isNew || r.asksGit() {
		return false
	}
	keeper, err := ws.Stores().Keeper()
	return err == nil && keeper.Exists()
}

// NeedsNote reports whether a failure has come back and has a remedy to put in a note, but no note.
func NeedsNote(r *failed.Record) bool {
	return r.Note == "" && !r.Minor && r.Chats(failed.Anywhere) > 1 && r.Best() != nil
}
