package plans

import (
	"cmp"
	"context"
	"time"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/workspace"
)

// Event is one thing that happened to a plan.
type Event struct {
	At   time.Time `json:"at"`
	By   string    `json:"by"`
	Text string    `json:"text"`
}

// History is what happened to a plan, oldest first.
type History struct {
	PlanID string  `json:"canvas_id"`
	Events []Event `json:"events"`
}

// Log returns the plan's history, up to what this look at the tree has found.
func Log(ctx context.Context, ws *workspace.Workspace) (History, error) {
	pl, err := find(ctx, ws)
	if err != nil {
		return History{}, err
	}
	history := History{pl.ID, []Event{}}
	for _, e := range pl.History {
		at := cmp.Or(e.At, plan.TimeOf(ws.Now())) // an event that could not be saved has no time
		history.Events = append(history.Events, Event{at.Time().UTC(), e.By, e.Text})
	}
	return history, nil
}
