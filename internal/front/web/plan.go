package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
)

func (s *site) plansPage(r *http.Request) (any, error) { return plans.List(r.Context(), s.ws) }

type planPage struct {
	plans.View
	// Graph is empty if the steps are shown as a List.
	Graph  graph
	List   []tile
	IsList bool
	// Failed, Drift and Questions are the boxes that need the operator.
	Failed, Drift, Questions []*plan.Box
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
	if page.IsList = r.FormValue("view") == "list"; page.IsList {
		for _, b := range slices.Concat(c.Stages()...) {
			page.List = append(page.List, tileOf(b))
		}
	} else {
		const usualRoom, mostRoom = 740, 8000
		room, _ := strconv.Atoi(r.FormValue("room")) // only the page's script knows it
		page.Graph = layOut(c.Stages(), min(cmp.Or(room, usualRoom), mostRoom), page.Chosen, tileOf)
	}
	page.Failed = c.Where(hasFailed)
	page.Drift, page.Questions = c.Where((*plan.Box).IsDrift), c.Where((*plan.Box).IsOpenQuestion)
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

func hasFailed(b *plan.Box) bool { return b.IsStep() && b.Status == plan.Failed }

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
