package anchor

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// markup holds the signs of emphasis, code, links and escapes, which folding leaves out.
const markup = "*_`~[]\\"

func isMarkup(r rune) bool { return strings.ContainsRune(markup, r) }

// blockSyntax and inlineSyntax match the Markdown that a reader does not see, beyond single signs of
// markup. Code spans and escapes are among it, so that what they hold is passed over.
var (
	blockSyntax = startingWith(" *```.*",
		`[ |:=-]{3,}(?m:$)`, // a rule, or the line below a table's head
		`[ \t>]*(?:#{1,6} |[-+*] (?:\[[ xX]\] )?|\d+[.)] |>)`)
	inlineSyntax = startingWith("`[^`\n]+`", `\\.`,
		`\]\((?:[^()\n]|\([^()\n]*\))*\)`, `\]\[[^\[\]\n]*\]`, `!\[`, // links and images
		`\[\[[^\[\]|\n]*\|`, `<!--.*?-->`, // the name in [[name|label]], and a comment
		`<[a-z]+:[^<>\s]+>`, `</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>`, `&#?\w+;`, `\|`)
)

// inlineStarts are the bytes with which inlineSyntax can start. Trying it at every byte takes five times as long.
const inlineStarts = "`\\]![<&|"

func startingWith(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`) })
}

// syntaxAt returns the syntax that starts at an offset, or "".
func syntaxAt(text string, at int) (match string) {
	if at == 0 || text[at-1] == '\n' {
		match = blockSyntax().FindString(text[at:])
	}
	if match == "" && strings.IndexByte(inlineStarts, text[at]) >= 0 {
		match = inlineSyntax().FindString(text[at:])
	}
	return match
}

// rendered returns the text as a reader of the page sees it. Hidden bytes are overwritten with markup, and
// not removed, so that a span there is a span here.
func (t *Text) rendered() *Text {
	if t.seen != nil {
		return t.seen
	}
	seen := []byte(t.raw)
	for at := 0; at < len(seen); at++ {
		if match := syntaxAt(t.raw, at); match != "" {
			at += copy(seen[at:], overwritten(match)) - 1
		}
	}
	t.seen = NewText(string(seen))
	return t.seen
}

// isHidden reports whether a reader sees none of a span's words, as in a link's address.
func (t *Text) isHidden(at Span) bool {
	return hasWord(t.raw[at.Start:at.End]) && !hasWord(t.rendered().raw[at.Start:at.End])
}

// openSyntax matches a text that ends inside such syntax. An address may be too long for its start to be there.
var openSyntax = startingWith(`(?s:.*)(?:\]\([^)]*|\]\[[^\]]*|\[\[[^\]|]*|<[^>]*|&#?|`+"```.*)$", `\S{32,}$`)

// isInSyntax reports whether the quote itself was hidden, as far as the selector shows.
func (s Selector) isInSyntax() bool {
	whole := NewText(s.Prefix + s.Quote + s.Suffix)
	return openSyntax().MatchString(s.Prefix) || whole.isHidden(Span{len(s.Prefix), len(s.Prefix) + len(s.Quote)})
}

// overwritten returns what a reader sees of some syntax, filled up with markup.
func overwritten(match string) string {
	shown := ""
	switch {
	case match[0] == '\\' || (match[0] == '`' && !strings.HasPrefix(match, "```")):
		return match
	case match[0] == '&':
		shown = html.UnescapeString(match)
	case match == "|" || strings.HasPrefix(match, "<br"):
		shown = " "
	case match[0] == '<' && match[1] != '!' && strings.Contains(match, ":") && !strings.Contains(match, " "):
		shown = "*" + match[1:len(match)-1]
	}
	if len(shown) > len(match) {
		return match
	}
	return shown + strings.Repeat("*", len(match)-len(shown))
}

// shownAlike returns the places, other than the known ones, where a reader sees the quote though syntax has come
// into it or moved: a link, a tag, or the ">" of a passage that was wrapped anew.
func (t *Text) shownAlike(quote string, scope Span, known []Span) []Span {
	// A quote that has lost such syntax is as much the same as one that has gained it.
	hasSyntax := func(text string) bool {
		return strings.Contains(text, "](") || strings.Contains(text, ">") || strings.Contains(quote, "\n>")
	}
	if !hasSyntax(t.raw[scope.Start:scope.End]) {
		return nil
	}
	return slices.DeleteFunc(t.rendered().findFolded(NewText(quote).rendered().raw, scope), func(at Span) bool {
		overlaps := func(other Span) bool { return at.Start < other.End && other.Start < at.End }
		return !hasSyntax(t.raw[at.Start:at.End]) || slices.ContainsFunc(known, overlaps)
	})
}
