package note

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/secret"
)

// TextAfterQuote stands in for the fix of a fault that has no such part. It returns the start of what follows
// the error that is quoted at a line of the file, and never reaches into the next fault.
func (n *Note) TextAfterQuote(line int) string {
	at := len(n.Body)
	if parts := strings.SplitAfterN(n.Body, "\n", max(0, line-n.BodyLine)+1); len(parts) > line-n.BodyLine {
		at -= len(parts[len(parts)-1])
	}
	for _, s := range n.Sections() {
		if at >= s.End {
			continue
		}
		text := n.Body[s.Start:s.End]
		lines := slices.Collect(n.syntax.Lines(text))
		quoted := slices.IndexFunc(lines, func(l markdown.Line) bool { return s.Start+l.Next > at })
		if cell, ok := fixInRow(lines, quoted); ok {
			return secret.Shorten(cell, maxFix)
		}
		rest := lines[quoted:]
		if line >= n.BodyLine {
			rest = afterQuote(rest)
		}
		if first := slices.IndexFunc(rest, isText); first >= 0 {
			return secret.Shorten(withoutClosingRule(text[rest[first].Start:]), maxFix)
		}
		break
	}
	return ""
}

func isText(l markdown.Line) bool { return l.Level == 0 && !markdown.IsBreak(l.Text) }

// afterQuote drops the first line, with the rest of the code block or block quote that it stands in.
func afterQuote(lines []markdown.Line) []markdown.Line {
	continues := func(markdown.Line) bool { return false }
	switch first := lines[0]; {
	case first.Level > 0:
	case first.Fenced:
		continues = func(l markdown.Line) bool { return l.Fenced }
	case strings.HasPrefix(first.Text, ">"):
		continues = func(l markdown.Line) bool { return strings.HasPrefix(l.Text, ">") }
	case first.Indented():
		continues = func(l markdown.Line) bool { return l.Indented() || l.Text == "" }
	case strings.Count(first.Text, "`") > 1 && !strings.HasSuffix(strings.TrimRight(first.Text, " .:"), "`"):
		return lines // the sentence that quotes the error goes on to explain it
	}
	for lines = lines[1:]; len(lines) > 0 && continues(lines[0]); {
		lines = lines[1:]
	}
	return lines
}

// fixInRow reads a row of a table as a fault. Its fix is in the column that is called so, or else in all but the first.
func fixInRow(lines []markdown.Line, row int) (text string, isRow bool) {
	cells := markdown.Cells(lines[row].Text)
	if len(cells) < 2 || lines[row].Fenced {
		return "", false
	}
	top := row
	for top > 0 && markdown.Cells(lines[top-1].Text) != nil {
		top--
	}
	column := slices.IndexFunc(markdown.Cells(lines[top].Text), func(name string) bool { return roleOf(name)&fix != 0 })
	switch {
	case top == row:
		return "", true
	case column >= 0 && column < len(cells):
		return cells[column], true
	}
	return strings.Join(cells[1:], "\n"), true
}
