package web

import (
	"cmp"
	"html/template"
	"slices"

	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
)

// thread is the card of a review note.
type thread struct {
	reviews.PlacedNote
	// Words are those that a text anchor is on, and Former those that it was on if they have changed, both as a
	// reader sees them.
	Words, Former string
	Speeches      []speech
}

type speech struct {
	Author, At string
	Text       template.HTML
}

// threads are those of the open notes that have a place, of those that have lost it, and of the rest.
type threads struct{ Open, Orphans, Closed []thread }

func isOnWords(n reviews.PlacedNote) bool {
	return n.Anchor.Kind == review.AtText && n.Placed.How != anchor.Orphaned
}

// threadsOf takes the subject's text after it has been rendered.
func (s *site) threadsOf(notes []reviews.PlacedNote, text prose, isMarkdown bool) (all threads) {
	for _, n := range notes {
		t := thread{PlacedNote: n, Speeches: []speech{{n.Author, n.At, s.renderedIn("", n.Text)}}}
		for _, reply := range n.Replies {
			t.Speeches = append(t.Speeches, speech{reply.Author, reply.At, s.renderedIn("", reply.Text)})
		}
		if isOnWords(n) {
			t.Words = text.seen(n.Placed.Span)
		}
		if n.Placed.How == anchor.Orphaned || n.Placed.How == anchor.Context {
			t.Former = n.Anchor.Quote
		}
		if t.Former != "" && isMarkdown {
			t.Former = s.seenQuote(n.Anchor)
		}
		switch {
		case !n.IsOpen():
			all.Closed = append(all.Closed, t)
		case n.Placed.How == anchor.Orphaned:
			all.Orphans = append(all.Orphans, t)
		default:
			all.Open = append(all.Open, t)
		}
	}
	// Notes on passages come in reading order, before the others.
	position := func(t thread) int {
		if isOnWords(t.PlacedNote) {
			return t.Placed.Span.Start
		}
		return len(text.text)
	}
	slices.SortStableFunc(all.Open, func(a, b thread) int { return cmp.Compare(position(a), position(b)) })
	return all
}

// seenQuote reads a quote within its context, where markup that it cuts may open or close.
func (s *site) seenQuote(a review.Anchor) string {
	p := s.prose("", a.Prefix+a.Quote+a.Suffix, map[string]anchor.Span{})
	p.markdown(0, len(p.text))
	return p.seen(anchor.Span{Start: len(a.Prefix), End: len(a.Prefix) + len(a.Quote)})
}
