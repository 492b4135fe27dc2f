package failures

import (
	"strings"
	"testing"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/workspace"
)

// talk is one chat in one project.
type talk struct {
	testing.TB
	ws      *workspace.Workspace
	id, dir string
	// hidden leaves out every exit code, as Codex does.
	hidden bool
}

func newTalk(t testing.TB) talk { return talk{TB: t, ws: newStore(t), id: "first", dir: "/srv/shop"} }

// next is another chat in the same project, and elsewhere one in another.
func (c talk) next(id string) talk { c.id = id; return c }

func (c talk) elsewhere(id string) talk { c.id, c.dir = id, "/srv/"+id; return c }

// said is what a step came to.
type said struct {
	Outcome
	offer *Offer
}

// words returns the whole offer, or "".
func (s said) words() string {
	if s.offer == nil {
		return ""
	}
	return strings.Join(append([]string{s.offer.Lead}, s.offer.Lines...), "\n")
}

func (c talk) send(e Event) (s said) {
	c.Helper()
	e.Chat, e.Dir = c.id, c.dir
	r := Read(c.ws, e)
	var err error
	if s.Outcome, err = Observe(c.Context(), c.ws, r); err != nil {
		c.Fatal(err)
	}
	if r.HasFailed() {
		s.offer = OfferFor(c.ws, r)
	}
	return s
}

func (c talk) ran(command string, exit int, output string) said {
	c.Helper()
	if c.hidden {
		return c.send(Event{Command: command, Output: output})
	}
	return c.send(Event{Command: command, Output: output, Exit: &exit})
}

func (c talk) edited(file, before, after string) {
	c.Helper()
	c.send(Event{Edits: []Edit{{File: file, Old: before, New: after}}})
}

// move is a command with its exit code and output, or with an edit the file and its text before and after.
type move struct {
	command string
	exit    int
	output  string
	edit    *Edit
}

func fails(command, output string) move  { return move{command: command, exit: 1, output: output} }
func prints(command, output string) move { return move{command: command, output: output} }
func runs(command string) move           { return move{command: command} }
func edits(file, before, after string) move {
	return move{edit: &Edit{File: file, Old: before, New: after}}
}

// does returns what the last move came to.
func (c talk) does(moves ...move) (last said) {
	c.Helper()
	for _, m := range moves {
		if m.edit != nil {
			last = c.send(Event{Edits: []Edit{*m.edit}})
		} else {
			last = c.ran(m.command, m.exit, m.output)
		}
	}
	return last
}

func (c talk) kept() []*failed.Record {
	c.Helper()
	list, err := List(c.ws)
	if err != nil {
		c.Fatal(err)
	}
	return list
}
