package plans

import (
	"cmp"
	"context"
	"fmt"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/op"
	"fieldnotes/internal/store"
)

// Tools returns the operations on plans that agents may call. None of them runs a check: that
// would bypass the agent's own permission to run commands.
func Tools() []op.Op {
	return []op.Op{
		op.Define(op.Info{
			Name:        "canvas_draw",
			Description: "Draw or redraw your plan as boxes before you work. Status follows the work: a write into a box's files makes it doing, and only its check passing makes it done: run `fieldnotes canvas check BOX`. A write that no box owns shows as drift. A redraw keeps the state of the ids it keeps.",
		}, drawTool),
		op.Define(op.Info{
			Name:        "canvas_update",
			Description: "Change the plan, all or nothing. Each op is add {box}, or has an id: remove, restore, rename {label}, set_files {files}, set_check {check}, set_after, link, unlink {after}, set_status {status}, answer {answer}, move {x,y}, adopt {label?} (of drift).",
		}, updateTool),
		op.Define(op.Info{
			Name:        "canvas_get",
			Description: "Read the plan with its true status. user_edits are the operator's own words, given once: follow them.",
		}, getTool),
		op.Define(op.Info{
			Name: "canvas_next", ReadOnly: true,
			Description: "List the boxes that are ready, each with a goal to hand to a subagent as it is, and the open questions.",
		}, nextTool),
	}
}

type drawInput struct {
	Title   string          `json:"title"`
	Root    string          `json:"root,omitempty" jsonschema:"the project's folder"`
	Boxes   []canvas.Sketch `json:"boxes"`
	Replace bool            `json:"replace,omitempty" jsonschema:"wipe another, unfinished plan"`
	Session string          `json:"session,omitempty" jsonschema:"default: one per project"`
}

type drawn struct {
	CanvasID string `json:"canvas_id"`
	Session  string `json:"session"`
	Revision int    `json:"revision"`
	Card     string `json:"card"`
	// Boxes counts them.
	Boxes int      `json:"boxes"`
	Ready []string `json:"ready"`
	Cautions
	More string `json:"more,omitempty"`
}

func drawTool(ctx context.Context, s *store.Store, in drawInput) (drawn, error) {
	p, err := locate(ctx, s, in.Session)
	if err != nil {
		return drawn{}, err
	}
	root := store.Expand(in.Root, "")
	if root != "" && !isFolder(root) {
		return drawn{}, fault.NotFound("the root %s is not a folder; create it, or give the project's folder as \"root\"", root)
	}
	draw := func(pl *plan) error {
		return pl.Draw(canvas.Drawing{Title: in.Title, Root: cmp.Or(root, pl.Root, project()), Boxes: in.Boxes, Replace: in.Replace})
	}
	if !p.exists() {
		// Taking the lock would create the store, which a refused drawing must not.
		if err := draw(p.blank()); err != nil {
			return drawn{}, unchanged(err)
		}
	}
	pl, err := p.write(ctx, func() (*plan, error) {
		if p.exists() {
			return p.open(ctx)
		}
		return p.blank(), nil
	}, func(pl *plan) error {
		return unchanged(pl.reshape(ctx, func() error { return draw(pl) }))
	})
	if err != nil {
		return drawn{}, err
	}
	ready, cautions := pl.ready(), pl.cautions()
	return op.Largest(len(pl.Boxes), func(n int) drawn {
		return drawn{pl.ID, pl.session, pl.Revision, pl.Card(), len(pl.Boxes), head(ready, n), cautions.head(n), cutShort(n, len(pl.Boxes))}
	}), nil
}

func unchanged(refusal error) error {
	if refusal == nil {
		return nil
	}
	return fmt.Errorf("%w (the plan is unchanged)", refusal)
}

type updateInput struct {
	Ops     []canvas.Op `json:"ops"`
	Session string      `json:"session,omitempty"`
}

type updateReply struct {
	Updated
	More string `json:"more,omitempty"`
}

func updateTool(ctx context.Context, s *store.Store, in updateInput) (updateReply, error) {
	p, err := existing(ctx, s, in.Session)
	if err != nil {
		return updateReply{}, err
	}
	var changes []string
	pl, err := p.change(ctx, func(pl *plan) error {
		return unchanged(pl.reshape(ctx, func() (err error) {
			changes, err = pl.Apply(canvas.Agent, in.Ops...)
			return err
		}))
	})
	if err != nil {
		return updateReply{}, err
	}
	whole, longest := pl.updated(changes), max(len(changes), len(pl.Boxes))
	return op.Largest(longest, func(n int) updateReply {
		reply := updateReply{whole, cutShort(n, longest)}
		reply.Changes, reply.Ready, reply.Cautions = head(whole.Changes, n), head(whole.Ready, n), whole.head(n)
		return reply
	}), nil
}
