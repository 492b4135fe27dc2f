package tool

import (
	"context"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// planTools never run a check: that would bypass the agent's own permission to run commands.
func planTools() group {
	const advice = "Draw work of several steps with canvas_draw, giving each box its files and the command that " +
		"proves it. Only that command passing makes a box done. canvas_get has the operator's edits."
	return group{"canvas", advice, []Tool{
		define(Tool{
			Name: "canvas_draw",
			Description: "Draw or redraw your plan before you work. Writing a box's files makes it doing; only " +
				"`fieldnotes canvas check BOX` passing makes it done. Other writes are drift.",
			rest: "canvas_get has the whole plan",
		}, drawPlan),
		define(Tool{
			Name: "canvas_update",
			Description: "Change the plan. An op is add {box}, or has an id: remove, restore, " +
				"rename {label}, set_files {files}, set_check {check}, set_after, link, unlink {after}, " +
				"set_status {status}, answer {answer}, move {x,y}, adopt {label? or into?} (of drift).",
			rest: "canvas_get has the whole plan",
		}, updatePlan),
		define(Tool{
			Name:        "canvas_get",
			Description: "Read the plan. Follow user_edits: the operator's words, given once.",
			rest:        "`fieldnotes canvas --json` has all of it",
		}, getPlan),
		define(Tool{
			Name: "canvas_next", ReadOnly: true,
			Description: "List ready boxes, each with a goal for a subagent, and open questions.",
			rest:        "`fieldnotes canvas next` shows all of it",
		}, nextInPlan),
	}}
}

type drawInput struct {
	Title   string        `json:"title"`
	Root    string        `json:"root,omitempty" jsonschema:"the project's folder"`
	Boxes   []plan.Sketch `json:"boxes"`
	Replace bool          `json:"replace,omitempty" jsonschema:"wipe another plan"`
	Session string        `json:"session,omitempty"`
}

func drawPlan(ctx context.Context, ws *workspace.Workspace, in drawInput) (plans.Drawn, error) {
	drawing := plan.Drawing{Title: in.Title, Root: in.Root, Boxes: in.Boxes, Replace: in.Replace}
	return plans.Draw(ctx, ws.WithSession(in.Session), drawing)
}

type updateInput struct {
	Ops     []plan.Op `json:"ops"`
	Session string    `json:"session,omitempty"`
}

func updatePlan(ctx context.Context, ws *workspace.Workspace, in updateInput) (plans.Updated, error) {
	return plans.Update(ctx, ws.WithSession(in.Session), in.Ops)
}

type readInput struct {
	Offset  int    `json:"offset,omitempty"`
	Session string `json:"session,omitempty"`
}

func getPlan(ctx context.Context, ws *workspace.Workspace, in readInput) (page, error) {
	view, err := plans.Read(ctx, ws.WithSession(in.Session), MaxReply/2)
	view.Boxes = from(view.Boxes, in.Offset)
	p := page{result: view, items: []string{"boxes"}, offset: max(0, in.Offset)}
	if edits, _ := jsonio.Marshal(view.UserEdits); len(edits) <= MaxReply/2+len("[]") { // one edit may be longer
		p.givenOnce = "user_edits"
	}
	return p, err
}

// nextInPlan pages through the ready boxes and then the questions, as one list.
func nextInPlan(ctx context.Context, ws *workspace.Workspace, in readInput) (page, error) {
	next, err := plans.Next(ctx, ws.WithSession(in.Session))
	if next.UnreadEdits > 0 {
		next.Warning = plain.Facts(next.Warning, plans.UnreadWarning)
	}
	next.Ready, next.OpenQuestions = from(next.Ready, in.Offset), from(next.OpenQuestions, in.Offset-len(next.Ready))
	for i, box := range next.Ready {
		next.Ready[i].Goal = shell.Runnable(box.Goal)
	}
	return page{result: next, items: []string{"ready", "open_questions"}, offset: max(0, in.Offset)}, err
}
