package web

import (
	"maps"
	"net/http"
	"slices"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
)

func (s *site) plansPage(r *http.Request) (any, error) { return plans.List(r.Context(), s.ws) }

type planPage struct {
	plans.View
	Graph graph
	// Outside are the drift, the notes and the removed boxes.
	Outside     []tile
	Steps, Done int
	// Chosen is the box whose details are shown; an empty plan has none.
	Chosen *plan.Box
	// Adopted are the drifts whose files the chosen box has taken.
	Adopted []string
}

// tile is a box as it is drawn.
type tile struct {
	*plan.Box
	Ready, Chosen bool
}

func (s *site) planPage(r *http.Request) (any, error) {
	ws, err := plans.ByID(s.ws, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	view, err := plans.Show(r.Context(), ws)
	if err != nil {
		return nil, err
	}
	c := view.Plan
	page := planPage{View: view, Chosen: chosenBox(c, r.FormValue("box"))}
	for _, id := range slices.Sorted(maps.Keys(c.Adoptions)) {
		if page.Chosen != nil && c.Adoptions[id].Into == page.Chosen.ID {
			page.Adopted = append(page.Adopted, id)
		}
	}
	tileOf := func(b *plan.Box) tile { return tile{b, c.IsReady(b), b == page.Chosen} }
	page.Graph = layOut(c.Stages(), tileOf)
	for _, b := range c.Boxes {
		if !b.IsStep() {
			page.Outside = append(page.Outside, tileOf(b))
			continue
		}
		if page.Steps++; b.Status == plan.Done {
			page.Done++
		}
	}
	return page, nil
}

// chosenBox returns the box with this id, or else the one that most needs the operator.
func chosenBox(c *plan.Plan, id string) *plan.Box {
	for _, wanted := range []func(*plan.Box) bool{
		func(b *plan.Box) bool { return b.ID == id },
		(*plan.Box).IsFlagged, (*plan.Box).IsOpenQuestion, (*plan.Box).IsDrift,
		func(*plan.Box) bool { return true },
	} {
		if boxes := c.Where(wanted); len(boxes) > 0 {
			return boxes[0]
		}
	}
	return nil
}

func (s *site) editPlan(r *http.Request) (any, error) {
	var edit plan.Edit
	if err := s.readChange(r, &edit); err != nil {
		return nil, err
	}
	if err := edit.Validate(); err != nil {
		return nil, err
	}
	ws, err := plans.ByID(s.ws, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return plans.Edit(r.Context(), ws, edit)
}
