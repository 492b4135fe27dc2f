package note

import (
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/plain"
)

// labelLevel is the level of "**Fix:**", "Fix:" and callouts, which people use in place of headings.
const labelLevel = markdown.Deepest + 1

// mark is a heading, a label or a callout. Its offsets are into the note's body.
type mark struct {
	name          string
	level         int
	role          role
	start, bodyAt int
	// boxed marks a callout, or a label in a block quote. Its text ends with the box.
	boxed bool
	// isTip marks a callout that gives advice without saying that it is the fix.
	isTip bool
	// hasText and hasCode describe what stands between this mark and the next.
	hasText, hasCode bool
}

// marks returns the marks of the body. The first has level 0, and stands for the start of the body.
func (n *Note) marks() []mark {
	marks := make([]mark, 1, 8)
	for l := range n.syntax.Lines(n.Body) {
		switch last := &marks[len(marks)-1]; {
		case l.Level > 0:
			name := markdown.WithoutLinks(l.Text)
			heading := mark{name: name, level: l.Level, role: headingRole(name), start: l.Start, bodyAt: l.Next}
			marks = append(marks, heading)
		case markdown.IsBreak(l.Text):
		case l.Fenced || l.Indented():
			last.hasText, last.hasCode = true, true
		default:
			last.hasText = true
			if m, ok := labelOn(l); ok {
				marks = append(marks, m)
			}
		}
	}
	return marks
}

// labelOn reads a line as a callout or label that names a part of a fault.
func labelOn(l markdown.Line) (m mark, ok bool) {
	content := strings.TrimSpace(l.Text)
	end := l.Start + len(strings.TrimRightFunc(l.Text, unicode.IsSpace))
	m = mark{level: labelLevel, start: l.Start, bodyAt: end, hasText: true, boxed: content[0] == '>'}
	if c, isCallout := markdown.CalloutOf(content); isCallout {
		m.name, m.role, m.boxed = c.Title, roleOf(c.Title), true
		if m.role == 0 {
			// The title is then a part of the text. An "error" box quotes one, but so do warnings in any manual.
			m.name, m.role = c.Kind, roleOf(c.Kind)&^symptom
			m.bodyAt = l.Start + strings.LastIndex(l.Text[:end-l.Start], c.Title)
		}
		m.isTip = m.role&core == 0 && isTip(c.Kind)
		return m, m.role&core != 0 || m.isTip
	}
	name, rest, bold := cutLabel(markdown.WithoutBullet(strings.TrimLeft(content, "> ")))
	if name == "" {
		return m, false
	}
	m.name, m.role, m.bodyAt = name, roleOf(name), end-len(rest)
	m.isTip = name == "TIP" // AsciiDoc's callout
	first := firstWord(name)
	if !bold && (first == "error" || first == "ошибка") {
		return m, false // a line of output
	}
	if m.role&core != 0 || m.isTip {
		return m, true
	}
	// A label such as "Note:" or "Example:" stays within the part that it stands in.
	endsPart := isUsualFixWord(first) || slices.Contains(partOpeners, first)
	return m, endsPart && (bold || strings.Count(name, " ") <= 2)
}

var partOpeners = []string{
	"context", "symptom", "symptoms", "root", "cause", "how", "what", "caveats", "verify", "verification",
	"контекст", "симптом", "симптомы", "причина", "как", "проверка",
}

func isTip(kind string) bool {
	return slices.ContainsFunc([]string{"tip", "hint", "success", "совет"}, func(tip string) bool {
		return strings.EqualFold(kind, tip)
	})
}

// cutLabel splits "Name: rest", "**Name:** rest", "**Name**: rest" and "**Name**". Other lines have no name.
func cutLabel(content string) (name, rest string, bold bool) {
	const longest = 60
	inner := strings.TrimLeft(content, "*_")
	signs := content[:len(content)-len(inner)]
	name, rest, colon := strings.Cut(inner, ":")
	if signs != "" && !colon {
		name, rest, colon = strings.Cut(inner, signs)
		rest = strings.TrimLeft(rest, " ")
		dashed := strings.TrimLeft(rest, "-–—")
		colon, rest = colon && (rest == "" || dashed != rest || strings.HasSuffix(name, ".")), dashed
	}
	if !colon || len(name) > longest {
		return "", "", false
	}
	return strings.TrimRight(name, "*_ "), strings.TrimPrefix(rest, signs), signs != ""
}

func (n *Note) firstHeading() string {
	for l := range n.syntax.Lines(n.Body) {
		if l.Level == 0 {
			continue
		}
		if name := markdown.WithoutLinks(l.Text); name != "" {
			return plain.Fold(name)
		}
	}
	return ""
}

// WithoutTitle returns a body without its outer blank lines, and without a first heading that
// only repeats the title.
func WithoutTitle(body, title string) string {
	return strings.Trim(strings.TrimPrefix(strings.TrimLeft(body, "\n")+"\n", "# "+title+"\n"), "\n")
}
