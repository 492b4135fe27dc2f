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
	// Words are those bytes.
	Words string `json:"-"`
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
		if homes := c.homes(n); !ok && len(homes) == 1 {
			section, ok = homes[0], true
		}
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
	span, how := c.findText(n)
	var section review.Section
	if homes := c.homes(n); len(homes) > 0 {
		section = homes[0]
	}
	if how == anchor.Orphaned {
		title := cmp.Or(section.Title, a.Section)
		return Placed{How: how, Section: title, Where: plain.Facts(plain.Labelled("section", quoted(title)), "orphaned: the quote was "+quoted(a.Quote))}
	}
	section, _ = c.SectionAt(span.Start)
	placed := Placed{How: how, Sentence: c.text.Sentence(span), Section: section.Title, Span: span}
	placed.Words = c.Text[span.Start:span.End]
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
