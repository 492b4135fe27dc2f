package markdown

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestRenamedLabelsRenderAsBefore(t *testing.T) {
	const text = "See [the issue][1], [Docs], [docs][] and ![a chart][1].[^n] Not [x], [docs](a.md), [[docs]], \\[1] or `a[1]`.\n\n" +
		"```\nb[1]\n```\n\n[1]: https://one.example/\n[docs]: https://docs.example/\n\n[^n]: A note on [docs].\n"
	render := func(text string) string {
		var html bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.Footnote)).Convert([]byte(text), &html); err != nil {
			t.Fatal(err)
		}
		return html.String()
	}
	renamed := WithLabelsEnding(text, "-b")
	withoutWiki := strings.NewReplacer("[[docs]]", "") // goldmark alone does not know it
	if render(withoutWiki.Replace(renamed)) != render(withoutWiki.Replace(text)) || !strings.Contains(renamed, "[[docs]]") {
		t.Errorf("it became %s", renamed)
	}
	if other := "[1]: x\n[DOCS]: y\n[^n]: z\n"; !ShareLabel(other, text) || ShareLabel(other, renamed) {
		t.Errorf("a label is left in %s", renamed)
	}
}

func TestCode(t *testing.T) {
	got := Code("Run `a b`, then ``c `d` e``.\n\n```sh\n$ f g\n```\n\n    h i\n\n- not `j\n")
	if want := []string{"a b", "c `d` e", "$ f g", "h i", "j"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
