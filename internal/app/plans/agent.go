package plans

import (
	"cmp"
	"context"
	"fmt"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Drawn is the result of a drawing.
type Drawn struct {
	State
	Session  string `json:"session"`
	Revision int    `json:"revision"`
	Card     string `json:"card"`
	// Boxes counts them.
	Boxes int `json:"boxes"`
}

// UnreadWarning is for an agent that has not read all of the operator's edits.
const UnreadWarning = "the operator has edited the plan; read their words with canvas_get before you go on"

// Draw draws or redraws the plan as the agent. Without a root, it keeps the old one or takes the project's.
func Draw(ctx context.Context, ws *workspace.Workspace, drawing plan.Drawing) (Drawn, error) {
	p, err := locate(ws)
	if err != nil {
		return Drawn{}, err
	}
	root := ws.Abs(drawing.Root)
	if err := p.rootRefusal(root); err != nil {
		return Drawn{}, err
	}
	if root != "" && !p.isRoot(root) {
		const next = `create it, or give the project's folder as "root"`
		return Drawn{}, fault.NotFound("the root %s is not a folder; %s", root, next)
	}
	var fresh bool
	draw := func(pl *compared) error {
		drawing.Root = cmp.Or(root, pl.Root, project(ws))
		fresh = pl.StartsAnew(drawing)
		for i := range drawing.Boxes {
			if err := unmaskSketch(ws.Secrets(), pl.Plan, &drawing.Boxes[i]); err != nil {
				return err
			}
		}
		return pl.Draw(drawing)
	}
	if !p.exists() {
		// Taking the lock would create the store, which a refused drawing must not.
		if err := draw(p.blank()); err != nil {
			return Drawn{}, unchanged(err)
		}
	}
	pl, err := p.changeOrStart(ctx, p.blank(), func(pl *compared) error {
		err := pl.reshape(ctx, func() error { return draw(pl) })
		if err == nil && fresh {
			pl.noteBase(ctx)
		}
		return unchanged(err)
	})
	if err != nil {
		return Drawn{}, err
	}
	drawn := Drawn{pl.state(), pl.session, pl.Revision, pl.Card(), len(pl.Boxes)}
	var removed []string
	for _, sketch := range drawing.Boxes {
		if b := pl.Box(sketch.ID); b != nil && b.Removed {
			removed = append(removed, b.ID)
		}
	}
	const notDrawn = "not drawn, since the operator removed the box with this id from the plan:"
	drawn.Warning = plain.Facts(drawn.Warning, plain.Labelled(notDrawn, removed...))
	if pl.HasUnread() {
		drawn.Warning = plain.Facts(drawn.Warning, UnreadWarning)
	}
	return drawn, nil
}

func unchanged(refusal error) error {
	if refusal == nil {
		return nil
	}
	return fmt.Errorf("%w (the plan is unchanged)", refusal)
}

// Update changes the plan as the agent, by all of the ops or by none.
func Update(ctx context.Context, ws *workspace.Workspace, ops []plan.Op) (Updated, error) {
	return revise(ctx, ws, plan.Agent, func(c *plan.Plan) ([]string, error) {
		for i := range ops {
			if err := unmaskOp(ws.Secrets(), c, &ops[i]); err != nil {
				return nil, err
			}
		}
		return c.Apply(plan.Agent, ops...)
	})
}

// Read is Show for the agent. It takes as many of the operator's edits as fit in room bytes, and
// these are not given again.
func Read(ctx context.Context, ws *workspace.Workspace, room int) (View, error) {
	pl, err := find(ctx, ws)
	if err != nil {
		return View{}, err
	}
	var edits []string
	var dropped string
	take := func(pl *compared) error {
		dropped = pl.DroppedNotice()
		edits = pl.TakeEdits(editsThatFit(pl.Edits, room))
		return nil
	}
	if !pl.HasUnread() || ws.ReadOnly {
		err = take(pl)
	} else {
		pl, err = pl.change(ctx, take)
	}
	if err != nil {
		return View{}, err
	}
	view := pl.view()
	view.UserEdits, view.UnreadEdits = edits, len(pl.Edits)
	view.Warning = plain.Facts(view.Warning, dropped)
	return view, nil
}

// editsThatFit counts the edits that fit in room bytes, and always lets one through.
func editsThatFit(edits []string, room int) int {
	size := 0
	for i, edit := range edits {
		size += len(jsonio.Quote(edit)) + 1
		if size > room {
			return max(i, 1)
		}
	}
	return len(edits)
}
