package reviews

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Placed is where a note's anchor points today.
type Placed struct {
	// How is anchor.Exact or anchor.Orphaned for anything but a text anchor.
	How anchor.How `json:"how"`
	// Sentence holds a text anchor's quote, and Line is its line in a document.
	Sentence string `json:"sentence,omitempty"`
	Line     int    `json:"line,omitempty"`
	// Section is a section's title.
	Section string `json:"section,omitempty"`
	// Where says it in words, for any kind of anchor.
	Where string `json:"where"`
	// Span is the bytes that a text anchor covers.
	Span anchor.Span `json:"-"`
}

func (c content) place(n review.Note) Placed {
	a := n.Anchor
	switch a.Kind {
	case review.AtText:
		return c.placeText(n)
	case review.AtWhole:
		return found(true, "the whole "+strings.ReplaceAll(c.subject.Kind, "-", " ")+" "+c.subject.name)
	case review.AtSection:
		section, ok := c.Section(a.Section)
		placed := found(ok, "section "+quoted(cmp.Or(section.Title, a.Section)))
		placed.Section = cmp.Or(section.Title, a.Section)
		return placed
	case review.AtCite:
		clip, ok := c.Clip(a.Kind, a.Cite)
		return found(ok, plain.Facts("citation "+a.Cite, quoted(clip.Quote), clip.Speaker, clip.Date, clip.Span))
	case review.AtEntry:
		clip, ok := c.Clip(a.Kind, a.Entry)
		return found(ok, plain.Facts("entry "+a.Entry, clip.Title, quoted(clip.Quote), clip.Span))
	case review.AtTake:
		take, ok := c.Take(a.Take)
		return found(ok, plain.Facts("take "+a.Take, take.Label, take.Summary,
			plain.Labelled("verdict:", take.Verdict)))
	case review.AtMoment:
		return found(true, plain.Facts(fmt.Sprintf("%s in %s", clock(a.Second), a.File), plain.Labelled("take", a.Take),
			plain.Labelled("entry", cmp.Or(a.Recorded.Entry, a.Entry)), quoted(a.Recorded.Quote), plain.Labelled("source second", a.Recorded.SourceSecond)))
	case review.AtEdit:
		return found(true, plain.Facts("edit of the generated manifest", plain.Labelled("entry", a.Entry),
			fmt.Sprintf("%s: %s → %s", a.Field, compact(a.From), compact(a.To)), "port it into the generator's inputs"))
	}
	return Placed{How: anchor.Orphaned, Where: "an anchor of an unknown kind: " + compact(a.Raw())}
}

func found(ok bool, where string) Placed {
	if !ok {
		return Placed{How: anchor.Orphaned, Where: plain.Facts(where, "orphaned: it is not there now")}
	}
	return Placed{How: anchor.Exact, Where: where}
}

func (c content) placeText(n review.Note) Placed {
	a := n.Anchor
	span, how := c.findText(a, anchor.Counts(n.Occurrences))
	section, _ := c.Section(a.Section)
	if how == anchor.Orphaned {
		title := cmp.Or(section.Title, a.Section)
		return Placed{How: how, Section: title, Where: plain.Facts(plain.Labelled("section", quoted(title)), "orphaned: the quote was "+quoted(a.Quote))}
	}
	section, _ = c.SectionAt(span.Start)
	placed := Placed{How: how, Sentence: c.text.Sentence(span), Section: section.Title, Span: span}
	line, quote := "", "on "+quoted(a.Quote)
	if c.subject.Kind == review.Document {
		placed.Line = textfile.LineAt(c.Text, span.Start)
		line = fmt.Sprint("line ", placed.Line)
	}
	if how == anchor.Context {
		quote = fmt.Sprintf("%s has become %s", quoted(a.Quote), quoted(c.Text[span.Start:span.End]))
	}
	placed.Where = plain.Facts(plain.Labelled("section", quoted(section.Title)), line, quote)
	return placed
}

// findText looks in the anchor's section. It looks beyond only if no lookalike can be waiting there.
func (c content) findText(a review.Anchor, then anchor.Counts) (anchor.Span, anchor.How) {
	selector := anchor.Selector{Quote: textfile.Clean(a.Quote), Prefix: textfile.Clean(a.Prefix), Suffix: textfile.Clean(a.Suffix), Counts: then}
	named, known := c.Section(a.Section)
	for _, section := range c.Sections {
		if known && section.ID == named.ID {
			if span, how := c.placeIn(section, selector); how != anchor.Orphaned {
				return span, how
			}
		}
	}
	if (known && then.Quote != 1) || (a.Section != "" && then.Quote > 1 && c.text.Count(selector).Quote < then.Quote) {
		return anchor.Span{}, anchor.Orphaned
	}
	span, how := c.text.Place(selector, c.text.All())
	if known && how == anchor.Context { // other words in another section are not the quote, rewritten
		return anchor.Span{}, anchor.Orphaned
	}
	return span, how
}

// placeIn lets the context, but not the quote, reach beyond the section: a document's does.
func (c content) placeIn(section review.Section, selector anchor.Selector) (anchor.Span, anchor.How) {
	scope := anchor.Span{Start: section.Start, End: section.End}
	if c.subject.Kind == review.Document {
		scope = anchor.Span{Start: max(0, scope.Start-len(selector.Prefix)), End: min(len(c.Text), scope.End+len(selector.Suffix))}
	}
	span, how := c.text.Place(selector, scope)
	outside := span.Start < section.Start || span.End > section.End
	if outside || (how == anchor.Context && !c.IsDirectlyIn(section.ID, span.Start)) {
		return anchor.Span{}, anchor.Orphaned
	}
	return span, how
}

// clock spells seconds as "0:42.5 (42.5 s)".
func clock(seconds string) string {
	total, err := strconv.ParseFloat(seconds, 64)
	if err != nil || total < 0 {
		return seconds
	}
	_, fraction, _ := strings.Cut(strconv.FormatFloat(total, 'f', -1, 64), ".")
	return fmt.Sprintf("%s (%s s)", strings.TrimSuffix(fmt.Sprintf("%d:%02d.%s", int(total)/60, int(total)%60, fraction), "."), seconds)
}

func compact(raw json.RawMessage) string {
	data, _ := jsonio.Marshal(raw) // it was parsed
	return string(data)
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return "“" + text + "”"
}
