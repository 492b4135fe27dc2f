package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func headingsOf(syntax Syntax, text string) string {
	var found []string
	for l := range syntax.Lines(text) {
		if l.Level > 0 {
			found = append(found, fmt.Sprint(l.Level, " ", l.Text))
		}
	}
	return strings.Join(found, "|")
}

func TestHeadings(t *testing.T) {
	for _, c := range []struct {
		syntax     Syntax
		text, want string
	}{
		{Markdown, "# A #\n  ## C#\n#tag\n####### seven\n    # code\n\t# code", "1 A|2 C#"},
		{Markdown, "A\n===\nB\n---\n\ntwo\nlines\n---\n\n---\n- item\n---", "1 A|2 B"},
		{Markdown, "````md\n```\n# quoted\n```\n# quoted\n````\n# A", "1 A"},
		{Markdown, "```\n```go\n# quoted\n~~~\n      ```\n# quoted\n```\n# A", "1 A"},
		{Markdown, "1. ```sh\n   # comment\n   ```\n# A", "1 A"},
		{Markdown, "```span```\n# A\n    ~~~~~\n# B\n~~~^~~\n# C", "1 A|1 B|1 C"},
		{Text, "=====\n Top\n=====\n\nA\n===\n# comment\n\nB\n~~~\n\nC\n===\n", "1 Top|2 A|3 B|2 C"},
		{Text, "A long line of prose above a rule\n---\n\n  quoted\n------", ""},
		{Adoc, "= Top\n----\n== quoted\n----\n====\n== A\n# no", "1 Top|2 A"},
		{Org, "* Top\n#+BEGIN_SRC\n* quoted\n#+end_src\n** A\n *bold*\n  * item", "1 Top|2 A"},
	} {
		if got := headingsOf(c.syntax, c.text); got != c.want {
			t.Errorf("%q has the headings %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzLinesCoverTheText(f *testing.F) {
	f.Add("# A\n\nB\n---\n```\nx\n```\n===\nC\n===\n* D\n----\n> [!TIP]\n:::\n!!! \"")
	f.Fuzz(func(t *testing.T, text string) {
		for _, syntax := range []Syntax{Markdown, Adoc, Org, Text} {
			next := 0
			for l := range syntax.Lines(text) {
				if l.Start != next || l.Next <= l.Start || !strings.Contains(text[l.Start:l.Next], l.Text) {
					t.Fatalf("after offset %d of %q comes %+v", next, text, l)
				}
				next = l.Next
			}
			if next != len(text) {
				t.Fatalf("the lines of %q end at %d", text, next)
			}
		}
	})
}
