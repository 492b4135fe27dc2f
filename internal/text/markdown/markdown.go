// Package markdown finds the headings, code blocks and callouts of a text, for all that is cut into sections.
// It reads each line once and builds no tree, because it runs on every note of a new index.
package markdown

import (
	"iter"
	"strings"
	"unicode"
)

// Line is a line of a text. An underlined heading is one Line, together with its underline.
type Line struct {
	// Text has no line end. That of a heading also lacks the signs that make it one.
	Text string
	// Start and Next are the offsets of this line and of the one after it.
	Start, Next int
	// Level is that of a heading, from 1 to Deepest, or else 0.
	Level int
	// Underlined marks a heading that the line below makes one.
	Underlined bool
	// Fenced marks the lines of a fenced code block, with the fences themselves.
	Fenced bool
}

// Deepest is the level of the smallest heading.
const Deepest = 6

// codeIndent is the indentation from which a line is code, or belongs to a list item.
const codeIndent = 4

// Indented reports whether the line is indented too far to be a heading or a label.
func (l Line) Indented() bool { return indentOf(l.Text) >= codeIndent }

// Lines yields the lines of a Markdown text that has LF line ends and no frontmatter.
func Lines(text string) iter.Seq[Line] { return Markdown.Lines(text) }

// Lines yields the lines of a text in this syntax.
func (s Syntax) Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		scan := scanner{text: text, afterBreak: true}
		for at := 0; at < len(text); {
			l := scan.lineAt(at)
			switch s {
			case Markdown:
				scan.markdown(&l)
			case Adoc:
				scan.adoc(&l)
			case Org:
				scan.org(&l)
			case Text:
				scan.underlined(&l)
			}
			if !yield(l) {
				return
			}
			at, scan.afterBreak = l.Next, l.Level > 0 || l.Fenced || IsBreak(l.Text)
		}
	}
}

type scanner struct {
	text string
	// afterBreak says that the line would start a paragraph.
	afterBreak bool
	// fence opened the code block that the scanner is in, if any.
	fence       string
	fenceIndent int
	// styles are the ways of underlining that the text has used, from the highest level down.
	styles []style
}

func (s *scanner) lineAt(at int) Line {
	text, _, ended := strings.Cut(s.text[at:], "\n")
	if ended {
		return Line{Text: text, Start: at, Next: at + len(text) + 1}
	}
	return Line{Text: text, Start: at, Next: len(s.text)}
}

func (s *scanner) markdown(l *Line) {
	content, indent := strings.TrimSpace(l.Text), indentOf(l.Text)
	l.Fenced = s.fence != ""
	if l.Fenced {
		if indent < s.fenceIndent+codeIndent && strings.HasPrefix(content, s.fence) && isRun(content) {
			s.fence = ""
		}
		return
	}
	if content == "" || indent >= codeIndent {
		return
	}
	item := WithoutBullet(content)
	s.fence = fenceOf(item)
	if s.fence != "" {
		l.Fenced, s.fenceIndent = true, indent+len(content)-len(item)
		return
	}
	if level, title := marked(content, "#"); level > 0 {
		l.Level, l.Text = level, title
		return
	}
	if !s.afterBreak || IsBreak(content) || strings.ContainsRune(">|", rune(content[0])) || IsBulleted(content) {
		return
	}
	below := s.lineAt(l.Next)
	if rule := strings.TrimSpace(below.Text); IsBreak(rule) && rule != "" && !below.Indented() {
		if level := strings.IndexByte("=-", rule[0]) + 1; level > 0 {
			l.Level, l.Text, l.Next, l.Underlined = level, content, below.Next, true
		}
	}
}

// fenceOf returns the fence with which a line opens a code block, or "".
func fenceOf(content string) string {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	// Compilers point at code with "~~~^~~", and "```code```" is a span.
	if strings.Contains(info, content[:1]) || strings.HasPrefix(info, "^") {
		return ""
	}
	return content[:len(content)-len(info)]
}

// marked reads a heading that starts with a run of signs, such as "## Title" or "## Title ##".
func marked(content, sign string) (level int, title string) {
	rest := strings.TrimLeft(content, sign)
	level = len(content) - len(rest)
	if level == 0 || level > Deepest || strings.IndexFunc(rest, unicode.IsSpace) != 0 {
		return 0, ""
	}
	if bare := strings.TrimRight(rest, sign); strings.HasSuffix(bare, " ") {
		rest = bare
	}
	return level, strings.TrimSpace(rest)
}

// IsBreak reports whether a line is blank or is a rule, such as "---".
func IsBreak(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || (len(line) >= 3 && strings.IndexByte("-=*_", line[0]) >= 0 && isRun(line))
}

// isRun reports whether a text that is not empty repeats one byte.
func isRun(text string) bool { return strings.TrimLeft(text, text[:1]) == "" }

// IsBulleted reports whether a line starts with "- ", "* " or "+ ".
func IsBulleted(content string) bool {
	return len(content) > 1 && content[1] == ' ' && strings.IndexByte("-*+", content[0]) >= 0
}

// WithoutBullet returns a trimmed line without the "- " or "1. " that makes it a list item.
func WithoutBullet(content string) string {
	if IsBulleted(content) {
		return strings.TrimLeft(content[1:], " ")
	}
	rest := strings.TrimLeftFunc(content, unicode.IsDigit)
	if len(rest) < len(content) && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return strings.TrimLeft(rest[1:], " ")
	}
	return content
}

func indentOf(line string) int {
	spaces := len(line) - len(strings.TrimLeft(line, " "))
	if strings.HasPrefix(line[spaces:], "\t") {
		return spaces + codeIndent
	}
	return spaces
}
