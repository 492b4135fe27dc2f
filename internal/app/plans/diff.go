package plans

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// noteBase records the commit from which a new plan starts, if its root is in a git tree.
func (pl *compared) noteBase(ctx context.Context) {
	const mostUncommitted = 500
	if !pl.isRoot(pl.Root) || git.WorkTree(pl.Root) == "" {
		return
	}
	repo, err := git.Enclosing(ctx, pl.Root)
	if err != nil {
		return // Diff says that the base is not known
	}
	commit, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return
	}
	edits, err := repo.Edits(ctx)
	if err != nil || len(edits) > mostUncommitted {
		return
	}
	pl.Base = &plan.Base{Commit: commit}
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.File)
	}
	pl.Base.Uncommitted = plan.SumsOf(paths, pl.tree)
}

// Changes is what has changed in a box's files.
type Changes struct {
	ID string `json:"id"`
	// Commit is what the diff starts from.
	Commit string   `json:"commit"`
	Files  []string `json:"files"`
	Diff   string   `json:"diff"`
	// Warning says where the diff may hold more than the work since the drawing.
	Warning string `json:"warning,omitempty"`
}

// Diff returns what has changed in a box's files since the plan was drawn, committed or not.
func Diff(ctx context.Context, ws *workspace.Workspace, id string) (Changes, error) {
	pl, err := find(ctx, ws)
	if err != nil {
		return Changes{}, err
	}
	b, err := pl.Find(id)
	if err != nil {
		return Changes{}, err
	}
	if pl.snapshot == nil {
		return Changes{}, pl.rootGone()
	}
	repo, err := git.Enclosing(ctx, pl.Root)
	if errors.Is(err, git.ErrNoRepository) {
		return Changes{}, fmt.Errorf("%w, so there is nothing to compare with; `fieldnotes canvas log` names the writes", err)
	} else if err != nil {
		return Changes{}, err
	}
	changes, base := Changes{ID: id, Files: []string{}}, plan.Base{Commit: "HEAD"}
	if pl.Base != nil {
		base = *pl.Base
	} else {
		changes.Warning = "the plan has no record of the tree as it was drawn, so these are the uncommitted changes"
	}
	if changes.Commit, err = repo.Commit(ctx, base.Commit); err != nil {
		return Changes{}, err
	}
	tracked, untracked, err := repo.ChangedSince(ctx, changes.Commit)
	if err != nil {
		return Changes{}, err
	}
	globs, earlier := plan.Compile(b.Files), slices.Collect(maps.Keys(base.Uncommitted))
	now, mixed := plan.SumsOf(earlier, pl.tree), []string{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(tracked, untracked, earlier)))) {
		then, wasEdited := base.Uncommitted[path]
		if !globs.Cover(path, "") || (wasEdited && then == now[path]) {
			continue
		}
		var diff []byte
		if slices.Contains(untracked, path) {
			diff, err = repo.DiffUntracked(ctx, path)
		} else {
			diff, err = repo.DiffSince(ctx, changes.Commit, path)
		}
		if err != nil {
			return Changes{}, err
		}
		if wasEdited {
			mixed = append(mixed, path)
		}
		if len(diff) > 0 || wasEdited {
			changes.Files, changes.Diff = append(changes.Files, path), changes.Diff+string(diff)
		}
	}
	if len(mixed) > 0 {
		changes.Warning = "these had uncommitted changes when the plan was drawn, and are compared with the commit: " +
			plain.Shorten(strings.Join(mixed, ", "), 500)
	}
	return changes, nil
}
