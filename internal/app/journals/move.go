package journals

import (
	"context"
	"path/filepath"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// MovesFrom returns the work of moving the working project's journal out of another store, if it has one there.
func MovesFrom(ws, former *workspace.Workspace) []func(context.Context) error {
	old, err := At(former, "")
	if err != nil || !safefile.Exists(old.logPath()) {
		return nil
	}
	return []func(context.Context) error{func(ctx context.Context) error {
		if err := keepCloneID(ctx, ws); err != nil {
			return err
		}
		j, err := At(ws, "")
		if err != nil {
			return err
		}
		// The log is removed last: while it is there, the next command finds it above and finishes the move.
		var moves []exporter.Move
		for _, name := range []string{journal.LogFile, journal.MetaFile, journal.ExportFile} {
			moves = append(moves, exporter.Move{From: filepath.Join(old.dir, name), To: filepath.Join(j.dir, name)})
		}
		return ws.MoveIn(ctx, former.Store, moves...)
	}}
}
