package reviews

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// attach gives a new note the anchor that a change asks for.
func (c content) attach(n *review.Note, change Change) (err error) {
	switch {
	case len(change.Anchor) > 0 && (change.Quote != "" || change.Section != ""):
		return errors.New("an anchor is given together with a quote or a section; give one or the other")
	case len(change.Anchor) > 0:
		n.Anchor, err = review.ParseAnchor(change.Anchor)
		if err == nil && n.Anchor.Kind == review.AtText && !n.Anchor.Has("prefix") && !n.Anchor.Has("suffix") {
			n.Anchor, err = c.selectQuote(n.Anchor, n.Anchor.Quote, n.Anchor.Section)
		}
	case change.Quote != "":
		n.Anchor, err = c.selectQuote(review.NewAnchor(review.AtText), change.Quote, change.Section)
	case change.Section != "":
		var section review.Section
		section, err = c.namedSection(change.Section)
		n.Anchor = review.NewAnchor(review.AtSection).With("section", section.ID)
	default:
		n.Anchor = review.NewAnchor(review.AtWhole)
	}
	if err != nil || n.Anchor.Kind != review.AtText {
		return err
	}
	return c.countOccurrences(n)
}

// countOccurrences records a text anchor's lookalikes and setting, and refuses one that has a perfect twin.
func (c content) countOccurrences(n *review.Note) error {
	a, scope := n.Anchor, c.scopeOf(n.Anchor)
	if err := c.refuseTwins(a); err != nil {
		return err
	}
	// Counts from a text in which the anchor is already lost would vouch for a lookalike.
	if span, how := c.findText(*n); how == anchor.Exact || how == anchor.Normalized {
		selector := anchor.Selector{Quote: a.Quote, Prefix: a.Prefix, Suffix: a.Suffix}
		n.Occurrences = review.Occurrences(c.text.Count(selector))
		n.Setting.Sentence, n.Setting.Lookalike = c.text.SentenceDigest(span), c.text.Lookalike(selector, span, scope)
		n.Setting.Caption = captionAt(c.captionedLists(), span)
		if section, known := c.Section(a.Section); known && c.subject.Kind == review.Document {
			n.Setting.Headings = c.Headings(section.Start)
		}
	}
	return nil
}

// scopeOf returns a text anchor's section, or else the whole text.
func (c content) scopeOf(a review.Anchor) anchor.Span {
	if section, known := c.Section(a.Section); known {
		return anchor.Span{Start: section.Start, End: section.End}
	}
	return c.text.All()
}

func (c content) refuseTwins(a review.Anchor) error {
	scope := c.scopeOf(a)
	if c.subject.Kind == review.Document { // the context may reach beyond the section
		scope = anchor.Span{Start: max(0, scope.Start-len(a.Prefix)), End: min(len(c.Text), scope.End+len(a.Suffix))}
	}
	if twins := c.text.Find(a.Prefix+a.Quote+a.Suffix, scope); len(twins) > 1 {
		return fmt.Errorf("the quote %q is found %d times in %s, with the same prefix and suffix; quote more words", plain.Shorten(a.Quote, 100), len(twins), c.subject.content)
	}
	return nil
}

// selectQuote completes a text anchor from the one place where quote stands, in the named section if any.
func (c content) selectQuote(a review.Anchor, quote, sectionName string) (_ review.Anchor, err error) {
	scope, where := c.text.All(), c.subject.content
	var section review.Section
	if sectionName != "" {
		if section, err = c.namedSection(sectionName); err != nil {
			return a, err
		}
		scope, where = anchor.Span{Start: section.Start, End: section.End}, fmt.Sprintf("the section %s of %s", section.ID, where)
	}
	if strings.TrimSpace(quote) == "" {
		return a, errors.New("the quote is empty; copy a few words of the text")
	}
	spans := c.text.Find(textfile.Clean(quote), scope)
	if len(spans) == 0 {
		return a, fmt.Errorf("the quote %q is not in %s; copy it from today's text", plain.Shorten(quote, 100), where)
	}
	if len(spans) > 1 {
		return a, fmt.Errorf("the quote %q is found %d times in %s; quote more words, or name its section with --section", plain.Shorten(quote, 100), len(spans), where)
	}
	if sectionName == "" {
		section, _ = c.SectionAt(spans[0].Start)
	}
	return c.anchorAt(a, spans[0], section)
}

// anchorAt completes a text anchor for a span that starts in section, with as much context as tells it from its twins.
func (c content) anchorAt(a review.Anchor, span anchor.Span, section review.Section) (_ review.Anchor, err error) {
	const widestContext = 4096
	if span.End <= section.End {
		a = a.With("section", section.ID)
	}
	scope := c.text.All()
	if c.subject.Kind != review.Document { // its sections are not neighbours in any file
		if span.End > section.End {
			return a, fmt.Errorf("the quote runs across sections of %s; keep within one", c.subject.content)
		}
		scope = anchor.Span{Start: section.Start, End: section.End}
	}
	for size := anchor.ContextSize; size <= widestContext; size *= 2 {
		selector := c.text.Select(span, scope, size)
		a = a.With("quote", selector.Quote).With("prefix", selector.Prefix).With("suffix", selector.Suffix)
		if err = c.refuseTwins(a); err == nil {
			break
		}
	}
	return a, err
}

func (c content) namedSection(name string) (review.Section, error) {
	section, found := c.Section(name)
	if found {
		return section, nil
	}
	if len(c.Sections) == 0 {
		return section, fmt.Errorf("%s has no sections; leave the section out", c.subject.content)
	}
	ids := make([]string, len(c.Sections))
	for i, s := range c.Sections {
		ids[i] = s.ID
	}
	return section, fmt.Errorf("invalid section %q for %s; allowed: %s", plain.Shorten(name, 60), c.subject.content, plain.Shorten(strings.Join(slices.Compact(ids), ", "), 1000))
}
