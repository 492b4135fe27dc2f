package plans

import (
	"context"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Cautions are what every view of a plan tells its reader.
type Cautions struct {
	// Flagged are the boxes on which the agent got round a failing check or the operator's word.
	Flagged []string `json:"flagged"`
	Warning string   `json:"warning,omitempty"`
}

func (pl *compared) cautions() Cautions {
	cautions := Cautions{Flagged: plan.IDs(pl.Where((*plan.Box).IsFlagged))}
	if pl.snapshot == nil {
		cautions.Warning = "the root " + pl.Root + " is not there, so the plan is shown as it was stored; " +
			"bring the folder back, or redraw with another root"
		if err := pl.rootRefusal(pl.Root); err != nil {
			cautions.Warning = err.Error()
		}
	}
	cautions.Warning = plain.Facts(cautions.Warning, pl.DroppedNotice())
	return cautions
}

// State is what every result says of its plan.
type State struct {
	PlanID string   `json:"canvas_id"`
	Ready  []string `json:"ready"`
	Cautions
}

func (pl *compared) state() State { return State{pl.ID, plan.IDs(pl.Where(pl.IsReady)), pl.cautions()} }

// View is a whole plan.
type View struct {
	State
	Session   string      `json:"session"`
	Title     string      `json:"title"`
	Root      string      `json:"root"`
	Revision  int         `json:"revision"`
	Card      string      `json:"card"`
	Boxes     []*plan.Box `json:"boxes"`
	UserEdits []string    `json:"user_edits"`
	// UnreadEdits counts those for which Read had no room.
	UnreadEdits int `json:"unread_edits,omitempty"`
	// Plan is for front ends that draw the plan.
	Plan *plan.Plan `json:"-"`
}

func (pl *compared) view() View {
	return View{
		State: pl.state(), Session: pl.session, Title: pl.Title, Root: pl.Root, Revision: pl.Revision, Card: pl.Card(),
		Boxes: pl.Boxes, UserEdits: pl.Edits, Plan: pl.Plan,
	}
}

func find(ctx context.Context, ws *workspace.Workspace) (*compared, error) {
	p, err := existing(ws)
	if err != nil {
		return nil, err
	}
	return p.current(ctx)
}

// BoxIDs returns the ids among which a typed one is to be completed.
func BoxIDs(ctx context.Context, ws *workspace.Workspace, typed string) []string {
	if p, err := existing(ws); err == nil {
		if stored, err := p.read(); err == nil && stored.Box(typed) != nil {
			return []string{typed} // which spares a look at the tree
		}
	}
	pl, err := find(ctx, ws)
	if err != nil {
		return nil // the operation that follows reports it
	}
	return plan.IDs(pl.Boxes)
}

// Show returns the plan, leaving the operator's edits unread.
func Show(ctx context.Context, ws *workspace.Workspace) (View, error) {
	pl, err := find(ctx, ws)
	if err != nil {
		return View{}, err
	}
	return pl.view(), nil
}

// Task is a box that is ready.
type Task struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Goal  string `json:"goal"`
}

// OpenQuestion is a box that waits for an answer.
type OpenQuestion struct {
	ID      string   `json:"id"`
	Label   string   `json:"label"`
	Options []string `json:"options"`
}

// Upcoming is what can be done now.
type Upcoming struct {
	Ready         []Task         `json:"ready"`
	OpenQuestions []OpenQuestion `json:"open_questions"`
	// Doing are the boxes that were started and have not passed, so an empty Ready is not the end.
	Doing []string `json:"doing"`
	// UnreadEdits counts the operator's edits that Read has yet to give.
	UnreadEdits int `json:"unread_edits,omitempty"`
	Cautions
}

// Next returns what can be done now.
func Next(ctx context.Context, ws *workspace.Workspace) (Upcoming, error) {
	pl, err := find(ctx, ws)
	if err != nil {
		return Upcoming{}, err
	}
	next := Upcoming{[]Task{}, []OpenQuestion{}, pl.stepsThatAre(plan.Doing), len(pl.Edits), pl.cautions()}
	for _, b := range pl.Where(pl.IsReady) {
		next.Ready = append(next.Ready, Task{b.ID, b.Label, pl.Goal(b)})
	}
	for _, b := range pl.Where((*plan.Box).IsOpenQuestion) {
		next.OpenQuestions = append(next.OpenQuestions, OpenQuestion{b.ID, b.Label, b.Options})
	}
	return next, nil
}

func (pl *compared) stepsThatAre(status plan.Status) []string {
	return plan.IDs(pl.Where(func(b *plan.Box) bool { return b.IsStep() && b.Status == status }))
}
