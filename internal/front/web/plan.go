package web

import (
	"fmt"
	"net/http"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/plain"
)

func (s *site) plansPage(r *http.Request) (any, error) { return plans.List(r.Context(), s.ws) }

type canvasPage struct {
	plans.View
	Graph graph
	// Outside are the drift, the notes and the removed boxes.
	Outside     []tile
	Steps, Done int
	// Chosen is the box whose details are shown; an empty plan has none.
	Chosen *canvas.Box
}

// tile is a box as it is drawn.
type tile struct {
	*canvas.Box
	Ready, Chosen bool
}

func (s *site) canvasPage(r *http.Request) (any, error) {
	ws, err := plans.ByID(s.ws, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	view, err := plans.Show(r.Context(), ws)
	if err != nil {
		return nil, err
	}
	c := view.Canvas
	page := canvasPage{View: view, Chosen: chosenBox(c, r.FormValue("box"))}
	tileOf := func(b *canvas.Box) tile { return tile{b, c.IsReady(b), b == page.Chosen} }
	page.Graph = layOut(c.Stages(), tileOf)
	for _, b := range c.Boxes {
		if !b.IsStep() {
			page.Outside = append(page.Outside, tileOf(b))
			continue
		}
		if page.Steps++; b.Status == canvas.Done {
			page.Done++
		}
	}
	return page, nil
}

// chosenBox returns the box with this id, or else the one that most needs the operator.
func chosenBox(c *canvas.Canvas, id string) *canvas.Box {
	for _, wanted := range []func(*canvas.Box) bool{
		func(b *canvas.Box) bool { return b.ID == id },
		(*canvas.Box).IsFlagged, (*canvas.Box).IsOpenQuestion, (*canvas.Box).IsDrift,
		func(*canvas.Box) bool { return true },
	} {
		if boxes := c.Where(wanted); len(boxes) > 0 {
			return boxes[0]
		}
	}
	return nil
}

// boxChange is one of the operator's commands on a box. Running its check is not among them.
type boxChange struct {
	Op   string `json:"op"`
	Box  string `json:"box"`
	Text string `json:"text"`
}

func (c boxChange) edit() (canvas.Edit, error) {
	switch c.Op {
	case "note":
		return canvas.SetNote(c.Box, c.Text), nil
	case "undo":
		return canvas.AskRevert(c.Box), nil
	case "accept":
		return canvas.Accept(c.Box), nil
	case "answer", "adopt", "remove", "restore":
		return canvas.AsOperator(canvas.Op{Op: c.Op, ID: c.Box, Answer: c.Text, Label: c.Text}), nil
	}
	return nil, fmt.Errorf("invalid operation %q; allowed: note, answer, adopt, undo, remove, restore, accept", plain.Shorten(c.Op, 60))
}

func (s *site) editCanvas(r *http.Request) (any, error) {
	var change boxChange
	if err := s.readChange(r, &change); err != nil {
		return nil, err
	}
	edit, err := change.edit()
	if err != nil {
		return nil, err
	}
	ws, err := plans.ByID(s.ws, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return plans.Edit(r.Context(), ws, edit)
}
