package markdown

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Syntax is a way to write headings and code blocks.
type Syntax uint8

// The syntaxes. Adoc is AsciiDoc. Text stands for reStructuredText too: both underline their headings.
const (
	Markdown Syntax = iota
	Adoc
	Org
	Text
)

// SyntaxOf tells a file's syntax by its name. Any file of an unknown type is Text.
func SyntaxOf(name string) (syntax Syntax, known bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdx":
		return Markdown, true
	case ".adoc":
		return Adoc, true
	case ".org":
		return Org, true
	case ".rst", ".txt":
		return Text, true
	}
	return Text, false
}

func (s *scanner) adoc(l *Line) {
	content := strings.TrimRight(l.Text, " \t")
	delimits := strings.HasPrefix(content, "----") || strings.HasPrefix(content, "....")
	switch {
	case s.fence != "":
		l.Fenced = true
		if content == s.fence {
			s.fence = ""
		}
	case delimits && isRun(content):
		l.Fenced, s.fence = true, content
	case fenceOf(content) != "":
		l.Fenced, s.fence = true, fenceOf(content)
	default:
		if level, title := marked(content, "="); level > 0 {
			l.Level, l.Text = level, title
		}
	}
}

func (s *scanner) org(l *Line) {
	content := strings.TrimSpace(l.Text)
	starts := func(keyword string) bool {
		return len(content) >= len(keyword) && strings.EqualFold(content[:len(keyword)], keyword)
	}
	switch {
	case s.fence != "":
		l.Fenced = true
		if starts("#+end_") {
			s.fence = ""
		}
	case starts("#+begin_"):
		l.Fenced, s.fence = true, content
	default:
		if level, title := marked(l.Text, "*"); level > 0 {
			l.Level, l.Text = level, title
		}
	}
}

// style is how a heading is underlined. The order in which a text first uses its styles gives their levels.
type style struct {
	sign      byte
	overlined bool
}

func (s *scanner) underlined(l *Line) {
	if !s.afterBreak {
		return
	}
	title, overlined := *l, isUnderline(l.Text)
	if overlined {
		title = s.lineAt(l.Next)
	}
	below, content := s.lineAt(title.Next), strings.TrimSpace(title.Text)
	if content == "" || isUnderline(content) || !isUnderline(below.Text) {
		return
	}
	// A short rule below a long line only ends a paragraph.
	covered := 2*len(below.Text) >= utf8.RuneCountInString(content)
	if !covered || (overlined && l.Text != below.Text) || (!overlined && indentOf(l.Text) > 0) {
		return
	}
	used := style{below.Text[0], overlined}
	if !slices.Contains(s.styles, used) {
		s.styles = append(s.styles, used)
	}
	l.Level, l.Text, l.Next, l.Underlined = min(slices.Index(s.styles, used)+1, Deepest), content, below.Next, true
}

func isUnderline(line string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) >= 3 && strings.IndexByte("=-~^*#+\"'`", line[0]) >= 0 && isRun(line)
}
