package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// MoveIn moves a git worktree's journal, plans and review notes from the store that it used before into the one that
// it shares with its main checkout. It is done once for a worktree. Each part is added before it is removed, so the
// next command finishes what a kill has cut short.
func MoveIn(ctx context.Context, ws, former *workspace.Workspace) {
	done := ws.Path(fmt.Sprintf("%s/moved-in/%.12x", records.LocalFolder, sha256.Sum256([]byte(ws.Worktree()))))
	if safefile.Exists(done) {
		return
	}
	moves := journals.MovesFrom(ws, former)
	moves = append(moves, plans.MovesFrom(ws, former)...)
	moves = append(moves, reviews.MovesFrom(ws, former)...)
	var err error
	for _, move := range moves {
		err = errors.Join(err, move(ctx))
	}
	const what = "this worktree's journal, plans and review notes"
	if err != nil {
		ws.Warnf("some of %s are still in %s, where --store shows them: %v", what, former.Dir, err)
		return
	}
	if len(moves) > 0 {
		ws.Warnf("%s have moved from %s to %s", what, former.Dir, ws.Dir)
	}
	_, _ = ws.Claim(ctx, done, nil) // without it, the next command looks again
}
