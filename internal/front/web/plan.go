package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/workspace"
)

func (s *site) plansPage(r *http.Request) (any, error) { return plans.List(r.Context(), s.ws) }

type planPage struct {
	plans.View
	// Tab is "graph", "list", "diff" or "log", and says which of the next fields is filled.
	Tab   string
	Graph graph
	List  []tile
	// Changes are those of the chosen box. Its Warning also says why there are none to show.
	Changes plans.Changes
	Log     []plans.Event
	// Failed, Drift and Questions are the boxes that need the operator.
	Failed, Drift, Questions []*plan.Box
	// Outside are the drift, the notes and the removed boxes.
	Outside     []tile
	Steps, Done int
	// Chosen is nil in an empty plan.
	Chosen *boxCard
}

// tile is a box as it is drawn.
type tile struct {
	*plan.Box
	Ready, Chosen bool
}

// ofPlan gives a view the workspace of the plan that the address names.
func ofPlan(show func(*site, *http.Request, *workspace.Workspace) (any, error)) view {
	return func(s *site, r *http.Request) (any, error) {
		ws, err := plans.ByID(s.ws, r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return show(s, r, ws)
	}
}

func (s *site) planPage(r *http.Request, ws *workspace.Workspace) (any, error) {
	view, err := plans.Show(r.Context(), ws)
	if err != nil {
		return nil, err
	}
	c, page := view.Plan, planPage{View: view, Tab: r.FormValue("view")}
	chosen := chosenBox(c, r.FormValue("box"))
	if chosen != nil {
		page.Chosen = s.boxCard(r.Context(), c, chosen)
	}
	tileOf := func(b *plan.Box) tile { return tile{b, c.IsReady(b), b == chosen} }
	switch {
	case page.Tab == "list":
		for _, b := range slices.Concat(c.Stages()...) {
			page.List = append(page.List, tileOf(b))
		}
	case page.Tab == "log":
		page.Log = s.newestFirst(c.History)
	case page.Tab == "diff" && chosen != nil:
		if page.Changes, err = plans.Diff(r.Context(), ws, chosen.ID); err != nil {
			page.Changes = plans.Changes{Warning: err.Error()}
		}
	default:
		const usualRoom, mostRoom = 740, 8000
		room, _ := strconv.Atoi(r.FormValue("room")) // only the page's script knows it
		page.Tab, page.Graph = "graph", layOut(c.Stages(), min(cmp.Or(room, usualRoom), mostRoom), chosen, tileOf)
	}
	page.Failed = c.Where(hasFailed)
	page.Drift, page.Questions = c.Where((*plan.Box).IsDrift), c.Where((*plan.Box).IsOpenQuestion)
	for _, b := range c.Boxes {
		if !b.IsStep() {
			page.Outside = append(page.Outside, tileOf(b))
			continue
		}
		page.Steps++
		if b.Status == plan.Done {
			page.Done++
		}
	}
	return page, nil
}

func hasFailed(b *plan.Box) bool { return b.IsStep() && b.Status == plan.Failed }

func (*site) planLog(r *http.Request, ws *workspace.Workspace) (any, error) {
	return plans.Log(r.Context(), ws)
}

func (*site) boxDiff(r *http.Request, ws *workspace.Workspace) (any, error) {
	return plans.Diff(r.Context(), ws, r.FormValue("box"))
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
