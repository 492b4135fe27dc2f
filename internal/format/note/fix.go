package note

import (
	"strings"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/secret"
)

// maxFix is how much of the fix a search hit carries, in characters.
const maxFix = 600

// Fix returns the start of the note's fix, or "". A file of many faults has none but its sections'.
func (n *Note) Fix() string {
	if first := n.Sections()[0]; first.Heading == "" {
		return first.Fix
	}
	return ""
}

// fixAmong returns the start of the plainest fix among the marks of one fault, whose text ends at end.
func (n *Note) fixAmong(marks []mark, end int, title string) string {
	for _, isFix := range []func(*mark) bool{
		func(m *mark) bool { return m.role&fix != 0 && isUsualFixWord(firstWord(m.name)) },
		func(m *mark) bool { return m.role&fix != 0 },
		func(m *mark) bool { return m.role == 0 && startsLikeFix(m.name) },
		func(m *mark) bool { return m.isTip },
	} {
		for i := range marks {
			if !isFix(&marks[i]) || marks[i].name == title {
				continue
			}
			if text := n.textBelow(marks[i:], end); text != "" {
				return secret.Shorten(text, maxFix)
			}
		}
	}
	return ""
}

// textBelow returns the text of the first mark, as far as the next one that is no deeper.
func (n *Note) textBelow(marks []mark, end int) string {
	m := marks[0]
	for _, next := range marks[1:] {
		if next.level <= m.level && (m.isTip || !next.isTip) {
			end = next.start
			break
		}
	}
	text := n.Body[m.bodyAt:end]
	if m.boxed {
		first, _, _ := strings.Cut(text, "\n")
		text = strings.TrimRight(first, `"]`) + "\n" + markdown.BoxBody(n.Body[m.start:end])
	}
	return withoutClosingRule(text)
}

// withoutClosingRule trims a text, and drops the rule or the end of a box that often stands between two faults.
func withoutClosingRule(text string) string {
	text = strings.TrimSpace(text)
	if last := strings.LastIndexByte(text, '\n') + 1; markdown.IsBreak(text[last:]) || text[last:] == ":::" {
		text = strings.TrimSpace(text[:last])
	}
	return text
}
