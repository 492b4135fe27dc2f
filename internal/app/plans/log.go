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
	return History{pl.ID, Timed(ws, pl.History)}, nil
}

// Timed gives each of a plan's events its time.
func Timed(ws *workspace.Workspace, stored []plan.Event) []Event {
	events := []Event{}
	for _, e := range stored {
		at := cmp.Or(e.At, plan.TimeOf(ws.Now())) // an event that could not be saved has no time
		events = append(events, Event{at.Time().UTC(), e.By, e.Text})
	}
	return events
}
