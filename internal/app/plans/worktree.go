package plans

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Enter takes the plan along into another git worktree of its project, unless it is away already.
func (f *Followed) Enter(ctx context.Context, worktree string) error {
	root := git.Counterpart(f.Root, worktree)
	if f.HomeRoot != "" || !f.isRoot(root) || root == safefile.Real(f.Root) {
		return nil
	}
	return f.move(ctx, func(pl *compared) { pl.MoveTo(root) })
}

// Leave brings the plan back, if it is in this worktree.
func (f *Followed) Leave(ctx context.Context, worktree string) error {
	if f.HomeRoot == "" || f.isRoot(f.Root) && !safefile.Within(worktree, f.Root) {
		return nil
	}
	return f.move(ctx, func(pl *compared) { pl.MoveHome() })
}

func (f *Followed) move(ctx context.Context, move func(*compared)) error {
	if f.ReadOnly {
		return nil
	}
	var moved *compared
	err := f.inTime(ctx, func(ctx context.Context) (err error) {
		moved, err = f.change(ctx, func(pl *compared) error {
			return pl.reshape(ctx, func() error { move(pl); return nil })
		})
		return err
	})
	if errors.Is(err, ErrBehind) {
		err = f.changeUnseen(ctx, func(pl *compared) {
			move(pl)
			moved, pl.revised = pl, true
		})
	}
	if err == nil {
		f.Plan = moved.Plan
	}
	return err
}

// visitor finds the plan that has followed a chat into the working folder's worktree.
func visitor(ws *workspace.Workspace) (_ place, found bool) {
	for _, store := range []*workspace.Workspace{ws, ws.Stores().MainCheckout()} {
		if store == nil {
			continue
		}
		storedPlans, _ := all(store)
		for _, c := range storedPlans {
			if c.HomeRoot != "" && safefile.Within(project(ws), c.Root) && cmp.Or(ws.Session, c.session) == c.session {
				return c.place, true
			}
		}
	}
	return place{}, false
}

// innerWorktrees are other checkouts of the project that lie inside the root, and are no part of it.
func (pl *compared) innerWorktrees() []string {
	return slices.DeleteFunc(git.LinkedWorkTrees(pl.Root), func(top string) bool {
		return safefile.Within(top, pl.Root) || !safefile.Within(pl.Root, top)
	})
}
