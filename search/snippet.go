package search

import (
	"cmp"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
	"fieldnotes/internal/text/textfile"
)

// maxSnippet is the longest snippet, in bytes.
const maxSnippet = 320

// appeal is how much a line of the zone tells as a snippet; the title is shown anyway.
func (z zone) appeal() float64 {
	return [...]float64{inBody: 1, inTitle: 0.4, inSummary: 0.8, inTags: 0.2, inHead: 0.3, inAttached: 0.7}[z]
}

func (q *query) snippet(m *match) (text string, number int, marks []Span) {
	line := m.shown.docLine
	if m.literal && !q.literal.on(line.text) {
		if found, ok := q.literal.lineIn(m.doc); ok {
			line = found
		}
	}
	text, number = m.doc.asWritten(line)
	if number == 0 && m.doc.LinesBefore > 0 { // a section is always told by its line
		number = m.doc.LinesBefore + 1
	}
	text = strings.TrimSpace(text)
	if len(text) > maxSnippet {
		text = window(text, densest(q.marks(text)))
	}
	return text, number, q.marks(text)
}

func (l literal) on(line string) bool {
	_, found := l.find(terms.Fold(line))
	return found
}

// lineIn returns the line on which the literal starts, in the body if it is there.
func (l literal) lineIn(doc *document) (docLine, bool) {
	lines := strings.Split(doc.Text, "\n")
	for _, from := range []int{min(doc.HeadLines, len(lines)), 0} {
		folded := terms.Fold(strings.Join(lines[from:], "\n"))
		if at, found := l.find(folded); found {
			index := from + textfile.LineAt(folded, at.Start) - 1
			return docLine{lines[index], index, inBody}, true
		}
	}
	for line := range strings.SplitSeq(doc.Attached, "\n") {
		if l.on(line) {
			return docLine{text: line, zone: inAttached}, true
		}
	}
	return docLine{}, false
}

// asWritten returns a line as the file has it, less colour codes, and its number there or 0.
func (d *document) asWritten(line docLine) (text string, number int) {
	if line.text == "" || line.zone == inAttached {
		return line.text, 0
	}
	field := map[zone]string{inTitle: d.Title, inSummary: d.Summary}[line.zone]
	index := 0
	for written := range strings.SplitSeq(d.Text, "\n") {
		inText := line.zone == inBody || (line.zone == inHead && line.text != d.ID)
		if (inText && index == line.index) || (!inText && strings.Contains(written, line.text)) || (field != "" && strings.Contains(written, field)) {
			number = cmp.Or(d.Line, d.LinesBefore+index+1)
			if terms.Readable(written) != written && line.text != written {
				return line.text, number
			}
			return written, number
		}
		index++
	}
	return line.text, 0
}

// marks returns the parts of text that match the query, in order and without overlap.
func (q *query) marks(text string) []Span {
	var spans []Span
	counts := func(id terms.ID) bool {
		return (q.asks(id) && q.terms[id].telling) || (int(id) < len(q.variants) && len(q.variants[id]) > 0)
	}
	for _, token := range q.analyzer.Tokens(nil, text) {
		if counts(token.Term) || slices.ContainsFunc(token.Parts, counts) {
			spans = append(spans, Span{int(token.Start), int(token.End)})
		}
	}
	// Offsets carry over from the folded text only if folding moved nothing.
	if folded := terms.Fold(text); len(folded) == len(text) {
		if span, found := q.literal.find(folded); found && plain.Head(text, span.Start) == text[:span.Start] && plain.Head(text, span.End) == text[:span.End] {
			spans = append(spans, span)
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var merged []Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && (span.Start <= merged[last].End || text[merged[last].End:span.Start] == " ") {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// densest returns the offset at which a snippet would hold the most marked text.
func densest(marks []Span) int {
	best, bestSize, size, end := 0, 0, 0, 0
	for _, first := range marks {
		for ; end < len(marks) && marks[end].Start < first.Start+maxSnippet*3/4; end++ {
			size += marks[end].End - marks[end].Start
		}
		if size > bestSize {
			best, bestSize = first.Start, size
		}
		size -= first.End - first.Start
	}
	return best
}

// window returns about maxSnippet bytes of text from a little before at.
func window(text string, at int) string {
	start := len(plain.Head(text, max(0, min(at-maxSnippet/8, len(text)-maxSnippet))))
	shown := plain.Head(text[start:], maxSnippet)
	if start+len(shown) < len(text) {
		shown += "…"
	}
	if start > 0 {
		shown = "…" + shown
	}
	return shown
}
