package note

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/markdown"
)

// Quoted returns what the note quotes of its first fault: the code in its Symptom section, or else that section's
// text. A note with no such section has it before its cause and its fix. isCode tells a quotation from prose.
func (n *Note) Quoted() (text string, isCode bool) {
	marks := n.marks()
	start, end := 0, len(n.Body)
	if at := slices.IndexFunc(marks, func(m mark) bool { return m.role&symptom != 0 }); at >= 0 {
		start, marks = marks[at].bodyAt, marks[at+1:]
	}
	if at := slices.IndexFunc(marks, func(m mark) bool { return m.role&core != 0 }); at >= 0 {
		end = max(start, marks[at].start)
	}
	var code, prose []string
	for l := range n.syntax.Lines(n.Body[start:end]) {
		content := strings.TrimSpace(l.Text)
		switch {
		case l.Level > 0, strings.HasPrefix(content, "```"), strings.HasPrefix(content, "~~~"):
		case l.Fenced, l.Indented() && markdown.WithoutBullet(content) == content:
			code = append(code, l.Text)
		case strings.HasPrefix(content, ">"):
			code = append(code, strings.TrimLeft(content, "> "))
		default:
			prose = append(prose, content)
		}
	}
	if len(code) > 0 {
		return strings.Join(code, "\n"), true
	}
	return strings.Join(prose, "\n"), false
}
