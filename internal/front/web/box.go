package web

import (
	"context"
	"slices"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/records"
)

// boxCard is the box whose details are shown.
type boxCard struct {
	*plan.Box
	// Events are what happened to it, newest first.
	Events []plans.Event
	// Adopted are the drifts whose files it has taken, and Adopters the boxes that could take its own.
	Adopted  []string
	Adopters []*plan.Box
	// Explained is the note for its check's failure, if one is sure.
	Explained *app.Hit
}

// chosenBox returns the box with this id, or else the one that most needs the operator.
func chosenBox(c *plan.Plan, id string) *plan.Box {
	for _, wanted := range []func(*plan.Box) bool{
		func(b *plan.Box) bool { return b.ID == id },
		(*plan.Box).IsFlagged, (*plan.Box).IsOpenQuestion, hasFailed, (*plan.Box).IsDrift,
		func(*plan.Box) bool { return true },
	} {
		if boxes := c.Where(wanted); len(boxes) > 0 {
			return boxes[0]
		}
	}
	return nil
}

func (s *site) boxCard(ctx context.Context, c *plan.Plan, b *plan.Box) *boxCard {
	card := &boxCard{Box: b, Events: s.newestFirst(c.HistoryOf(b.ID)), Adopted: c.AdoptedInto(b)}
	if b.IsDrift() {
		card.Adopters = c.Where(func(b *plan.Box) bool { return b.Kind == plan.Component && !b.Removed })
	}
	if hasFailed(b) && b.CheckOutput != "" {
		request := find.Request{Filters: find.Filters{Kind: records.Note}, Query: b.CheckOutput, Limit: 1}
		// The plan does not depend on the index. Without a note the card links to the search, which names any trouble.
		if answer, err := s.search(ctx, request); err == nil && answer.Confident {
			card.Explained = &answer.Hits[0]
		}
	}
	return card
}

func (s *site) newestFirst(stored []plan.Event) []plans.Event {
	events := plans.Timed(s.ws, stored)
	slices.Reverse(events)
	return events
}
