package reviews

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/op"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/store"
)

// Tools returns the operations on review notes that agents may call.
func Tools() []op.Op {
	return []op.Op{
		op.Define(op.Info{
			Name: "review_list", ReadOnly: true,
			Description: "Read the operator's open review notes on a target, each placed in today's text. Edit the source named, not generated output. With no target, list those with open notes.",
		}, listTool),
		op.Define(op.Info{
			Name:        "review_reply",
			Description: "Answer a review note, change its status, or both.",
		}, replyTool),
	}
}

type listInput struct {
	Target string `json:"target,omitempty" jsonschema:"site/report, a video project, a file or a note's id"`
	Offset int    `json:"offset,omitempty" jsonschema:"next_offset of an earlier reply"`
}

// paging says how to get what did not fit a reply.
type paging struct {
	Total      int    `json:"total"`
	NextOffset int    `json:"next_offset,omitempty"`
	More       string `json:"more,omitempty"`
}

func pageOf(offset, count, total int) paging {
	p := paging{Total: total}
	if next := offset + count; next < total {
		p.NextOffset, p.More = next, fmt.Sprintf("call review_list again with offset %d", next)
	}
	return p
}

func listTool(_ context.Context, s *store.Store, in listInput) (any, error) {
	if in.Offset < 0 {
		return nil, fmt.Errorf("the offset is %d; give 0 or more", in.Offset)
	}
	if in.Target == "" {
		listing, err := List(s, true)
		return listingPage(listing, in.Offset), err
	}
	r, err := Get(s, in.Target)
	if err != nil {
		return nil, err
	}
	return reviewPage(r, in.Offset), nil
}

func listingPage(listing Listing, offset int) any {
	const mostProblems = 5
	total, rest := len(listing.Files), listing.Files[min(offset, len(listing.Files)):]
	listing.Problems = listing.Problems[:min(len(listing.Problems), mostProblems)]
	return op.Largest(len(rest), func(count int) any {
		listing.Files = rest[:count]
		return struct {
			Listing
			paging
		}{listing, pageOf(offset, count, total)}
	})
}

// shortNote stands in for a note that would not fit a reply by itself.
type shortNote struct {
	ID        string `json:"id"`
	Text      string `json:"text"`
	Placed    Placed `json:"placed"`
	Shortened string `json:"shortened"`
}

type notesPage struct {
	Review
	Notes []any `json:"notes"`
	paging
}

func reviewPage(r Review, offset int) notesPage {
	const short, mostTakes = 150, 10
	open := slices.DeleteFunc(r.Notes, func(n PlacedNote) bool { return !n.IsOpen() })
	rest := open[min(offset, len(open)):]
	r.Notes = nil
	if data, _ := jsonio.Marshal(r); len(data) > op.MaxReply/2 {
		r.Takes = r.Takes[max(0, len(r.Takes)-mostTakes):]
		for i, take := range r.Takes {
			r.Takes[i] = review.Take{ID: plain.Head(take.ID, short), Label: plain.Head(take.Label, short), Verdict: plain.Head(take.Verdict, short)}
		}
		r.Title, r.Source.How = plain.Shorten(r.Title, short), plain.Shorten(r.Source.How, short)
	}
	page := op.Largest(min(len(rest), op.MaxReply/100), func(count int) notesPage {
		notes := make([]any, count)
		for i := range notes {
			notes[i] = rest[i]
		}
		return notesPage{r, notes, pageOf(offset, count, len(open))}
	})
	if len(page.Notes) > 0 || len(rest) == 0 {
		return page
	}
	n := rest[0]
	return op.Largest(op.MaxReply, func(size int) notesPage {
		placed := n.Placed
		placed.Sentence, placed.Section, placed.Where = plain.Head(placed.Sentence, size/4), plain.Head(placed.Section, short), plain.Head(placed.Where, size/4)
		shortened := shortNote{plain.Head(n.ID, short), plain.Head(n.Text, size), placed, "too long for one reply; `fieldnotes review TARGET` shows all of it, with its replies"}
		return notesPage{r, []any{shortened}, pageOf(offset, 1, len(open))}
	})
}

type replyInput struct {
	ID     string `json:"id"`
	Text   string `json:"text,omitempty"`
	Status string `json:"status,omitempty" jsonschema:"open, resolved or wontfix"`
	Target string `json:"target,omitempty" jsonschema:"only if two targets have this id"`
}

func replyTool(ctx context.Context, s *store.Store, in replyInput) (Changed, error) {
	change := Change{Op: Reply, Target: in.Target, ID: in.ID, Text: in.Text, Status: in.Status, Author: review.Agent}
	if in.Text == "" && in.Status == "" {
		return Changed{}, errors.New("there is nothing to do; give text, status or both")
	}
	if in.Text == "" {
		change.Op = SetStatus
	}
	return Apply(ctx, s, change)
}
