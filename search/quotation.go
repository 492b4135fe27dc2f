package search

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/output"
)

// block is a fenced block of a document, or the text between such blocks and headings. Any block
// may be pasted output.
type block struct {
	// first and end are indexes of the document's lines.
	first, end int
	text       string
	fenced     bool
	// output is nil until it is needed.
	output *output.Output
}

// quotations are a document's blocks, in order.
type quotations []block

func quotationsOf(doc *document) (q quotations) {
	parts := strings.SplitAfterN(doc.Text, "\n", doc.HeadLines+1)
	body, open, start, afterBlank := parts[len(parts)-1], block{first: doc.HeadLines, end: doc.HeadLines}, 0, true
	for line := range markdown.Lines(body) {
		// Pasted output has lines that start with #, but people leave a blank line above a heading.
		isHeading := line.Level > 0 && afterBlank
		next := open.end + max(1, strings.Count(body[line.Start:line.Next], "\n"))
		if isHeading || line.Fenced != open.fenced {
			open.text, start = body[start:line.Start], line.Start
			q, open = append(q, open), block{first: open.end, fenced: line.Fenced}
		}
		if isHeading {
			open.first, start = next, line.Next
		}
		open.end, afterBlank = next, isHeading || line.Fenced || markdown.IsBreak(line.Text)
	}
	open.text = body[start:]
	return append(q, open)
}

// at returns the block that has a line, or nil for a heading.
func (q quotations) at(index int) *block {
	at, _ := slices.BinarySearchFunc(q, index, func(b block, index int) int { return b.end - 1 - index })
	if at == len(q) || index < q[at].first {
		return nil
	}
	if q[at].output == nil {
		q[at].output = output.Read(q[at].text)
	}
	return &q[at]
}

// weightAt says, from 0 to 1, how far a line names the failure of its block.
func (q quotations) weightAt(index int) float64 {
	if b := q.at(index); b != nil {
		return b.output.WeightAt(index - b.first)
	}
	return 1
}

// sequelAt returns the line that a line announces, if it does.
func (q quotations) sequelAt(index int) string {
	if b := q.at(index); b != nil {
		return b.output.SequelAt(index - b.first)
	}
	return ""
}

// covered returns the share that the query has of the failure in the first pairing's block.
func (q quotations) covered(pairs []pairing) float64 {
	first := pairs[0]
	b := q.at(first.index)
	if b == nil || !first.inBlock() {
		return first.agreement()
	}
	same := map[int]float64{}
	for _, p := range pairs {
		if p.zone == inBody {
			same[p.index] = max(same[p.index], p.agreement())
		}
	}
	has, all := 0.0, 0.01
	for _, line := range b.output.Lines {
		has, all = has+line.Weight*same[b.first+line.Index], all+line.Weight
	}
	return has / all
}

func isRow(line string) bool { return strings.HasPrefix(line, "|") && strings.Count(line, "|") > 2 }

// messagesIn returns what a line of a document quotes: "if you see `this error`", or the first
// cells of a table's row.
func messagesIn(line string) (messages []string) {
	if isRow(line) {
		return head(markdown.Cells(line), 2)
	}
	for _, mark := range []string{"`", `"`} {
		for rest, closed := line, true; closed && len(messages) < mostQuotations; {
			var before, message string
			before, rest, _ = strings.Cut(rest, mark)
			// In msg="…" and "msg":"…", the other fields are part of the message.
			isField := strings.HasSuffix(before, "=") || strings.HasSuffix(before, ":")
			if message, rest, closed = strings.Cut(rest, mark); closed && !isField && strings.Count(message, " ") > 1 {
				messages = append(messages, message)
			}
		}
	}
	return messages
}
