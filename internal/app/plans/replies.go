package plans

import (
	"context"
	"fmt"

	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/op"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/store"
)

// mostIDs is how many ids a list keeps in a reply that has no room for everything.
const mostIDs = 30

type readInput struct {
	Offset  int    `json:"offset,omitempty" jsonschema:"next_offset of an earlier reply"`
	Session string `json:"session,omitempty"`
}

// rest tells an agent how to read on.
type rest struct {
	NextOffset int    `json:"next_offset,omitempty"`
	More       string `json:"more,omitempty"`
}

func restFrom(tool string, offset, total int) rest {
	if offset >= total {
		return rest{}
	}
	return rest{offset, fmt.Sprintf("%d more; call %s with offset %d", total-offset, tool, offset)}
}

func head[T any](items []T, n int) []T { return items[:min(n, len(items))] }

func tail[T any](items []T, offset int) []T { return items[min(max(offset, 0), len(items)):] }

func (c Cautions) head(n int) Cautions { return Cautions{head(c.Flagged, n), c.Warning} }

func cutShort(shown, total int) string {
	if shown == total {
		return ""
	}
	return fmt.Sprintf("lists are cut to %d entries; canvas_get has the whole plan", shown)
}

type getReply struct {
	View
	rest
	// UnreadEdits counts those that had no room, and come with the next call.
	UnreadEdits int `json:"unread_edits,omitempty"`
}

func getTool(ctx context.Context, s *store.Store, in readInput) (getReply, error) {
	pl, err := find(ctx, s, in.Session)
	if err != nil {
		return getReply{}, err
	}
	var edits []string
	take := func(pl *plan) error {
		edits = pl.TakeEdits(editsThatFit(pl.Edits, op.MaxReply/2))
		return nil
	}
	if len(pl.Edits) == 0 || s.Writable() != nil {
		err = take(pl)
	} else {
		pl, err = pl.change(ctx, take)
	}
	if err != nil {
		return getReply{}, err
	}
	reply := getReply{View: pl.view(), UnreadEdits: len(pl.Edits)}
	reply.Boxes, reply.UserEdits = tail(pl.Boxes, in.Offset), edits
	if op.Fits(reply) {
		return reply, nil
	}
	return reply.paged(len(pl.Boxes)), nil
}

// editsThatFit counts the edits that fit in room bytes, and always lets one through.
func editsThatFit(edits []string, room int) int {
	size := 0
	for i, edit := range edits {
		if size += len(jsonio.Quote(edit)) + 1; size > room {
			return max(i, 1)
		}
	}
	return len(edits)
}

// paged returns as many of the reply's boxes as fit, of a plan that has total.
func (r getReply) paged(total int) getReply {
	const longest = 500
	r.Title, r.Ready, r.Cautions = plain.Shorten(r.Title, longest), head(r.Ready, mostIDs), r.head(mostIDs)
	if len(r.UserEdits) == 1 {
		r.UserEdits = []string{plain.Head(r.UserEdits[0], op.MaxReply/4)}
	}
	boxes := make([]*canvas.Box, len(r.Boxes))
	for i, whole := range r.Boxes {
		b := *whole
		b.Written, b.CheckOutput = tail(b.Written, len(b.Written)-3), lastOf(b.CheckOutput, longest)
		boxes[i] = &b
	}
	page := func(n int) getReply {
		r.Boxes, r.rest = boxes[:n], restFrom("canvas_get", total-len(boxes)+n, total)
		return r
	}
	if len(boxes) > 0 && !op.Fits(page(1)) {
		b := boxes[0]
		b.Label, b.Check, b.Note, b.Answer = plain.Shorten(b.Label, 100), plain.Shorten(b.Check, 100), plain.Shorten(b.Note, 100), plain.Shorten(b.Answer, 100)
		b.Files, b.Options, b.Written, b.After = b.Files[:0], b.Options[:0], b.Written[:0], head(b.After, 10)
		alone := page(1)
		alone.More = "this box is too large and was cut; `fieldnotes canvas --json` has all of it. " + alone.More
		return alone
	}
	return op.Largest(len(boxes), page)
}

type nextReply struct {
	Upcoming
	rest
}

// nextTool pages through the ready boxes and then the questions, as one list.
func nextTool(ctx context.Context, s *store.Store, in readInput) (nextReply, error) {
	next, err := Next(ctx, s, in.Session)
	if err != nil {
		return nextReply{}, err
	}
	total := len(next.Ready) + len(next.OpenQuestions)
	tasks, questions := tail(next.Ready, in.Offset), tail(next.OpenQuestions, in.Offset-len(next.Ready))
	left := len(tasks) + len(questions)
	page := func(n int) nextReply {
		return nextReply{
			Upcoming{head(tasks, n), head(questions, max(0, n-len(tasks))), head(next.Doing, mostIDs), next.head(mostIDs)},
			restFrom("canvas_next", total-left+n, total),
		}
	}
	reply := op.Largest(left, page)
	if left > 0 && len(reply.Ready)+len(reply.OpenQuestions) == 0 {
		reply.rest = restFrom("canvas_next", total-left+1, total)
		reply.More = "a box is too large for a reply; `fieldnotes canvas next` shows it. " + reply.More
	}
	return reply, nil
}
