package plans

import (
	"context"
	"errors"
	"path/filepath"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/workspace"
)

// Updated is the result of a change to a plan.
type Updated struct {
	State
	Revision int `json:"revision"`
	// Applied counts the changes. It is 0 if the plan already was as the operator asks.
	Applied int      `json:"applied"`
	Changes []string `json:"changes"`
	// ID is that of the box that the operator has added.
	ID string `json:"id,omitempty"`
}

// revise makes a change, which returns a sentence for each of its parts.
func revise(
	ctx context.Context, ws *workspace.Workspace, by plan.Actor, change func(*plan.Plan) ([]string, error),
) (Updated, error) {
	p, err := existing(ws)
	if err != nil {
		return Updated{}, err
	}
	var changes []string
	pl, err := p.change(ctx, func(pl *compared) error {
		err := pl.reshape(ctx, func() (err error) {
			changes, err = change(pl.Plan)
			return err
		})
		if by == plan.Agent {
			return unchanged(err)
		}
		return err
	})
	if err != nil {
		return Updated{}, err
	}
	return Updated{pl.state(), pl.Revision, len(changes), changes, ""}, nil
}

// Edit changes the plan as the operator, and leaves word of it for the agent.
func Edit(ctx context.Context, ws *workspace.Workspace, edit plan.Edit) (Updated, error) {
	var added string
	var isNews bool
	change := func(c *plan.Plan) (_ []string, err error) {
		var sentence string
		sentence, isNews, err = c.Edit(edit)
		if err == nil && edit.Op == "add" {
			added = c.Boxes[len(c.Boxes)-1].ID
		}
		if isNews {
			c.Tell(sentence, ws.Settings.KeepEdits)
		}
		return []string{sentence}, err
	}
	var updated Updated
	_, err := existing(ws)
	if edit.Op == "add" && errors.Is(err, fault.ErrNotFound) {
		updated, err = start(ctx, ws, change)
	} else {
		updated, err = revise(ctx, ws, plan.Operator, change)
	}
	updated.ID = added
	if !isNews {
		updated.Applied = 0
	}
	return updated, err
}

// start begins a plan for the project, named after it, with the operator's first change.
func start(ctx context.Context, ws *workspace.Workspace, change func(*plan.Plan) ([]string, error)) (Updated, error) {
	p, err := locate(ws)
	if err != nil {
		return Updated{}, err
	}
	blank := func() *compared {
		pl := p.blank()
		pl.Root, pl.Title = project(ws), filepath.Base(project(ws))
		return pl
	}
	// Taking the lock would create the store, which a refused change must not.
	changes, err := change(blank().Plan)
	if err != nil {
		return Updated{}, err
	}
	pl, err := p.changeOrStart(ctx, blank(), func(pl *compared) error {
		err := pl.reshape(ctx, func() (err error) {
			changes, err = change(pl.Plan)
			return err
		})
		if err == nil && pl.Revision == 0 {
			pl.noteBase(ctx)
		}
		return err
	})
	if err != nil {
		return Updated{}, err
	}
	return Updated{State: pl.state(), Revision: pl.Revision, Applied: len(changes), Changes: changes}, nil
}

// Dropped names a plan that was deleted.
type Dropped struct {
	PlanID string `json:"canvas_id"`
	Title  string `json:"title"`
	File   string `json:"file"`
}

// Drop deletes the plan and its snapshot. It leaves alone a file that is no plan.
func Drop(ctx context.Context, ws *workspace.Workspace) (dropped Dropped, err error) {
	p, err := existing(ws)
	if err != nil {
		return Dropped{}, err
	}
	err = ws.Write(ctx, func(files *exporter.Files) error {
		c, err := p.read()
		if err != nil {
			return err
		}
		dropped = Dropped{c.ID, c.Title, p.path()}
		if err := ws.Replace(p.path(), nil); err != nil {
			return err
		}
		p.discard(p.reports())
		p.Discard(p.reportsDir())
		p.Discard(p.catchUpLock())
		return errors.Join(files.Remove(p.changedName()), files.Remove(p.snapshotName()))
	})
	return dropped, err
}
