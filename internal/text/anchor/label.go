package anchor

import (
	"strings"
	"unicode/utf8"
)

// labelOf returns what names a line of a list, a table or a settings file: "West" in "- West: …".
// start is the line as far as the quote.
func labelOf(start string) string {
	const mostWords = 3
	start = strings.TrimLeftFunc(start, func(r rune) bool { return !isWordRune(r) })
	end := strings.IndexAny(start, ":|=")
	if end < 0 || len(strings.Fields(start[:end])) > mostWords {
		return ""
	}
	return normalise(start[:end])
}

// label is that of the quote's line, if the prefix reaches back to that line's start.
func (s Selector) label() string {
	lineStart := strings.LastIndexByte(s.Prefix, '\n') + 1
	if lineStart == 0 && utf8.RuneCountInString(s.Prefix) >= ContextSize {
		return ""
	}
	return labelOf(s.Prefix[lineStart:])
}

// isOtherItem reports whether the line at a raw offset has a label, and not this one: sibling items
// differ in little else.
func (t *Text) isOtherItem(offset int, label string) bool {
	const longestStart = 200
	before := t.raw[max(0, offset-longestStart):offset]
	own := labelOf(before[strings.LastIndexByte(before, '\n')+1:])
	return own != "" && !strings.HasSuffix(" "+own, " "+label) && !strings.HasSuffix(" "+label, " "+own) && !strings.HasPrefix(own, label+" ")
}
