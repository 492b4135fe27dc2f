package plans

import (
	"context"
	"path/filepath"

	"fieldnotes/exporter"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// MovesFrom returns the work of moving the plans of the workspace's git worktree out of another store.
func MovesFrom(ws, former *workspace.Workspace) (work []func(context.Context) error) {
	if safefile.Real(ws.PlansDir()) == safefile.Real(former.PlansDir()) {
		return nil
	}
	storedPlans, _ := all(former) // one that cannot be read stays where it can be mended
	for _, old := range storedPlans {
		// A plan with a HomeRoot is only visiting its root.
		inWorktree := filepath.IsAbs(old.Root) && old.HomeRoot == "" && safefile.Within(ws.Worktree(), old.Root)
		if !inWorktree && old.session != projectSession(ws.Worktree()) {
			continue
		}
		p := place{ws, old.session}
		moves := []exporter.Move{
			{From: old.path(), To: p.path()},
			{From: old.Path(old.snapshotName()), To: p.Path(p.snapshotName())},
		}
		for _, waiting := range old.reports() {
			to := filepath.Join(p.reportsDir(), filepath.Base(waiting.path))
			moves = append(moves, exporter.Move{From: waiting.path, To: to})
		}
		work = append(work, func(ctx context.Context) error { return ws.MoveIn(ctx, former.Store, moves...) })
	}
	return work
}
