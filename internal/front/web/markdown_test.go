package web

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"fieldnotes/internal/text/anchor"
)

var dialect = map[string]string{
	"a | b\n-|:-:\n1 | **2**": `<table><thead><tr><th>a</th><th align="center">b</th></tr></thead>` +
		`<tbody><tr><td>1</td><td align="center"><strong>2</strong></td></tr></tbody></table>`,
	"Above\n| a |\n|--:|\n|| extra |\n": `<p>Above</p><table><thead><tr><th align="right">a</th></tr></thead>` +
		`<tbody><tr><td align="right"></td><td>extra</td></tr></tbody></table>`,
	"a|b\n-|-\n1\n1|2|<3>|4": `<table><thead><tr><th>a</th><th>b</th></tr></thead>` +
		`<tbody><tr><td>1</td><td></td></tr><tr><td>1</td><td>2</td><td>&lt;3&gt;|4</td></tr></tbody></table>`,
	"|`ps \\| wc` \\| x|\n|-|\n---\n": `<table><thead><tr><th><code>ps | wc</code> | x</th></tr></thead></table><hr>`,
	"> |a|\n> |-|\n\n- |b|\n  |-|": `<blockquote><table><thead><tr><th>a</th></tr></thead></table></blockquote>` +
		`<ul><li><table><thead><tr><th>b</th></tr></thead></table></li></ul>`,

	"a | b\n|-|":                     `<p>a | b|-|</p>`,
	"`a \\| b`":                      `<p><code>a \| b</code></p>`,
	"~~old *way*~~ ~/a ~/b x~~~y~~~": `<p><del>old <em>way</em></del> ~/a ~/b x~~~y~~~</p>`,
	"<b>x</b> &amp; ![map](m.png)": `<p>&lt;b&gt;x&lt;/b&gt; &amp; ` +
		`<a href="m.png" rel="noreferrer" class="image">map</a></p>`,
	"[a](javascript:x) <a@example.com>": `<p><a>a</a> ` +
		`<a href="mailto:a@example.com" rel="noreferrer">a@example.com</a></p>`,
	"<div>\n😀\n</div>\n\n\tcode <i>\n": `<pre><code>&lt;div&gt;😀&lt;/div&gt;</code></pre>` +
		`<pre><code>code &lt;i&gt;</code></pre>`,
}

func TestMarkdown(t *testing.T) {
	s := &site{server: &server{markdown: newMarkdownParser()}}
	for source, want := range dialect {
		if got := strings.ReplaceAll(string(s.renderedIn("", source)), "\n", ""); got != want {
			t.Errorf("%q gives\n%s, want\n%s", source, got, want)
		}
	}
}

func TestOutputKeepsItsLinesAndProseDoesNot(t *testing.T) {
	s := &site{server: &server{markdown: newMarkdownParser()}}
	for source, isOutput := range map[string]bool{
		"2026-03-03 09:00:01 start\n2026-03-03 09:00:02 *stop*":        true,
		"NAME   READY   STATUS\nweb    0/1     Pending":                true,
		"main.go:3:1: undefined: x\nFAIL\tshop [build failed]":         true,
		"java.lang.NullPointerException\n\tat a.B.c(B.java:1)":         true,
		"It stops.  Then it starts.  Then it stops.\nSo it goes.":      false,
		"The log says so at\n09:00:01 every day.":                      false,
		"ERROR is the level that\nwe page on, and\nWARN is only kept.": false,
	} {
		if page := string(s.renderedIn("", source)); strings.HasPrefix(page, "<pre>") != isOutput {
			t.Errorf("%q gives %s", source, page)
		}
	}
	const want = "<p>Run __main__.py, <strong>not that</strong></p>\n"
	if page := s.renderedIn("", "Run __main__.py, __not that__"); page != want {
		t.Errorf("got %s", page)
	}
}

func TestShortRowsOfAWideTableDoNotSwellThePage(t *testing.T) {
	source := strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + strings.Repeat("\nrow", 1000)
	page := string((&site{server: &server{markdown: newMarkdownParser()}}).renderedIn("", source))
	if len(page) > 10*len(source) || strings.Count(page, "row") != 1000 {
		t.Errorf("%d bytes became %d, with %d rows", len(source), len(page), strings.Count(page, "row"))
	}
}

// Whatever a document holds, the page has only harmless elements, and each run of text stands
// where it says that it does, which is what a selection relies on.
func FuzzDocumentUnderReview(f *testing.F) {
	for source := range dialect {
		f.Add(source, 2, 9)
	}
	f.Add("---\nid: tolls\ntitle: \"tolls\"\n---\nText.\n", 22, 25)
	s := &site{server: &server{markdown: newMarkdownParser()}}
	harmless := strings.Fields(`a blockquote br code del details em h1 h2 h3 h4 h5 h6 hr li mark ol p pre span strong
		summary table tbody td th thead tr ul`)
	tags, runs := regexp.MustCompile(`</?([^\s>]*)`), regexp.MustCompile(`data-at="(\d+)"(?: data-note="n")?>([^<]*)`)
	f.Fuzz(func(t *testing.T, source string, start, end int) {
		if !utf8.ValidString(source) || strings.Contains(source, "\r") || strings.HasPrefix(source, "\ufeff") {
			t.Skip("a file's text is decoded before it gets here")
		}
		page := string(s.prose("", source, map[string]anchor.Span{"n": {Start: start, End: end}}).document(true))
		for _, tag := range tags.FindAllStringSubmatch(page, -1) {
			if !slices.Contains(harmless, tag[1]) {
				t.Errorf("<%s> in %s", tag[1], page)
			}
		}
		for _, run := range runs.FindAllStringSubmatch(page, -1) {
			if at, _ := strconv.Atoi(run[1]); !strings.HasPrefix(source[at:], html.UnescapeString(run[2])) {
				t.Errorf("%q is not at %d", run[2], at)
			}
		}
	})
}
