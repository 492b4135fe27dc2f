package reviews

import (
	"slices"
	"strings"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/textfile"
)

// findText places a text anchor. It looks in the note's own section first, and follows the quote to another
// only together with its sentence.
func (c content) findText(n review.Note) (anchor.Span, anchor.How) {
	a := n.Anchor
	selector := anchor.Selector{
		Quote: textfile.Clean(a.Quote), Prefix: textfile.Clean(a.Prefix), Suffix: textfile.Clean(a.Suffix),
		Counts: anchor.Counts(n.Occurrences), Sentence: n.Setting.Sentence, Lookalike: n.Setting.Lookalike,
	}
	homes := c.homes(n)
	span, how := c.findByHeadings(n, selector, homes)
	if strings.ContainsAny(n.Setting.Caption, "0123456789") { // one without a number may stand in each release
		span, how = c.keepToList(n.Setting.Caption, selector, span, how)
	}
	// Words that share nothing else with the quote have more likely been written again than moved.
	if how != anchor.Orphaned && !c.text.HasSurroundings(selector, span) && !c.isAtHome(n, homes, span) {
		return anchor.Span{}, anchor.Orphaned
	}
	return span, how
}

// homes returns the sections that may be a note's own.
func (c content) homes(n review.Note) []review.Section {
	homes := c.Homes(n.Anchor.Section, n.Setting.Headings)
	if len(homes) > 0 || c.subject.Kind != review.Document {
		return homes
	}
	// If a repeat of the quote is gone, the section may be gone too, and what looks like it be the repeat's.
	selector := anchor.Selector{Quote: textfile.Clean(n.Anchor.Quote)}
	if n.Occurrences.Quote > 1 && c.text.Count(selector).Quote < n.Occurrences.Quote {
		return nil
	}
	return c.Rehomed(n.Anchor.Section, n.Setting.Headings)
}

// isAtHome reports whether a span lies under the note's own heading and caption, or under none if it had none.
func (c content) isAtHome(n review.Note, homes []review.Section, span anchor.Span) bool {
	isRecorded := n.Occurrences.Quote > 0
	caption := captionAt(c.captionedLists(), span)
	wasIntroduced := n.Setting.Caption == "" && !strings.ContainsAny(caption, "0123456789") // a number would make it another release
	if isRecorded && n.Setting.Caption != caption && !wasIntroduced {
		return false
	}
	if n.Anchor.Section == "" {
		_, hasSection := c.SectionAt(span.Start)
		return !hasSection || !isRecorded
	}
	return slices.ContainsFunc(homes, func(s review.Section) bool { return c.IsDirectlyIn(s.ID, span.Start) })
}

func (c content) findByHeadings(n review.Note, selector anchor.Selector, homes []review.Section) (anchor.Span, anchor.How) {
	if len(homes) == 0 {
		return c.findAnywhere(n, selector)
	}
	if slices.ContainsFunc(homes, func(s review.Section) bool { return s.ID != homes[0].ID }) {
		return c.findAmongNamesakes(n, selector, homes)
	}
	span, how := anchor.Span{}, anchor.Orphaned
	for _, home := range homes {
		if how == anchor.Orphaned {
			span, how = c.placeIn(home, selector)
		}
	}
	stands := how == anchor.Exact || how == anchor.Normalized
	if stands && (selector.Sentence == "" || c.text.InSentence(selector, span)) {
		return span, how
	}
	moved, movedHow := c.text.Moved(selector, c.text.All())
	switch {
	case movedHow == anchor.Orphaned || c.inSeries(c.Headings(homes[0].Start), moved):
		return span, how
	case stands && !c.text.InSentence(selector, moved), moved == span:
		return span, how
	case how != anchor.Orphaned: // it was either reworded here or moved there
		return anchor.Span{}, anchor.Orphaned
	}
	return moved, movedHow
}

// inSeries reports whether a span lies in a counterpart of the section with these headings, where the same
// words are more likely written again than moved.
func (c content) inSeries(headings []string, span anchor.Span) bool {
	return c.subject.Kind == review.Document && review.InSeries(headings, c.Headings(span.Start))
}

// findAnywhere is for a note that has no section, or whose section has been renamed or deleted.
func (c content) findAnywhere(n review.Note, selector anchor.Selector) (anchor.Span, anchor.How) {
	then := selector.Counts.Quote
	if n.Anchor.Section != "" && then > 1 && selector.Sentence == "" && c.text.Count(selector).Quote < then {
		return anchor.Span{}, anchor.Orphaned
	}
	span, how := c.text.Place(selector, c.text.All())
	if how != anchor.Orphaned && c.inSeries(n.Setting.Headings, span) {
		// Only its neighbours tell a section that was renamed from its successor.
		if intact, _ := c.text.Intact(selector, c.text.All()); intact != span {
			return anchor.Span{}, anchor.Orphaned
		}
	}
	return span, how
}

// findAmongNamesakes is for a note whose section cannot be told from others by its headings.
func (c content) findAmongNamesakes(
	n review.Note, selector anchor.Selector, homes []review.Section,
) (anchor.Span, anchor.How) {
	for _, context := range tellingContexts(selector) {
		span, intact := c.text.Intact(context, c.text.All())
		holds := func(s review.Section) bool { return s.Start <= span.Start && span.End <= s.End }
		if intact && slices.ContainsFunc(homes, holds) {
			return span, anchor.Exact
		}
	}
	// Such sections are numbered, and a number holds while no repeat of the quote has come or gone.
	if named, known := c.Section(n.Anchor.Section); known && c.text.Count(selector).Quote == selector.Counts.Quote {
		return c.placeIn(named, selector)
	}
	return anchor.Span{}, anchor.Orphaned
}

// tellingContexts returns the selector, and those parts of it that namesakes are unlikely to share: the
// parent's heading, or a side that reaches into another line of text.
func tellingContexts(s anchor.Selector) []anchor.Selector {
	contexts := []anchor.Selector{s}
	if _, headings, _ := strings.Cut(s.Prefix, "\n#"); strings.Contains(headings, "\n#") {
		contexts = append(contexts, anchor.Selector{Prefix: "\n#" + headings, Quote: s.Quote})
	}
	telling := func(side string) bool { return strings.Contains(strings.TrimSpace(side), "\n") }
	if telling(s.Prefix) && !strings.Contains(s.Prefix, "#") {
		contexts = append(contexts, anchor.Selector{Prefix: s.Prefix, Quote: s.Quote})
	}
	if telling(s.Suffix) && !strings.Contains(s.Suffix, "#") {
		contexts = append(contexts, anchor.Selector{Quote: s.Quote, Suffix: s.Suffix})
	}
	return contexts
}

// placeIn lets the context, but not the quote, reach beyond the section: a document's does.
func (c content) placeIn(section review.Section, selector anchor.Selector) (anchor.Span, anchor.How) {
	own := anchor.Span{Start: section.Start, End: section.End}
	scopes := []anchor.Span{own}
	if c.subject.Kind == review.Document {
		start, end := max(0, own.Start-len(selector.Prefix)), min(len(c.Text), own.End+len(selector.Suffix))
		scopes = []anchor.Span{{Start: start, End: end}, own}
	}
	for _, scope := range scopes {
		span, how := c.text.Place(selector, scope)
		if how == anchor.Orphaned || (how == anchor.Context && !c.IsDirectlyIn(section.ID, span.Start)) {
			break
		}
		if own.Start <= span.Start && span.End <= own.End {
			return span, how
		}
	}
	return anchor.Span{}, anchor.Orphaned
}
