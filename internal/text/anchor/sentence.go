package anchor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
)

// Sentence returns, on one line, the sentence or sentences that hold a span.
func (t *Text) Sentence(span Span) string {
	const reach = 400
	start, end := span.Start, span.End
	for start > 0 && !t.breaksAt(start) && (span.Start-start < reach || !utf8.RuneStart(t.raw[start])) {
		start--
	}
	for end < len(t.raw) && !t.breaksAt(end) && (end-span.End < reach || !utf8.RuneStart(t.raw[end])) {
		end++
	}
	return plain.Fold(t.raw[start:end])
}

// breaksAt reports whether a sentence ends just before offset, which is inside the text.
func (t *Text) breaksAt(offset int) bool {
	before, after := t.raw[:offset], t.raw[offset:]
	if strings.HasSuffix(before, "。") || strings.HasSuffix(before, "！") || strings.HasSuffix(before, "？") {
		return true
	}
	if after[0] != ' ' && after[0] != '\n' {
		return false
	}
	const look = 100
	before, after = before[max(0, offset-look):], after[:min(len(after), look)]
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after[1:], " \t"))
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, `"')]*_”’»`)); strings.ContainsRune(".!?…", last) {
		word := before[strings.LastIndexAny(before, " \n(")+1:]
		isShort := slices.Contains([]string{"Dr.", "Mr.", "Mrs.", "Ms.", "Prof.", "St.", "e.g.", "i.e.", "vs."}, word)
		return after[0] == '\n' || (!unicode.IsLower(next) && !isShort)
	}
	// A line end is a break unless it looks like the wrapping of a paragraph.
	const wrapped = 60
	line := before[strings.LastIndexByte(before, '\n')+1:]
	continues := unicode.IsLower(next) || (unicode.IsLetter(next) && len(line) >= wrapped)
	return after[0] == '\n' && (line == "" || line[0] == '#' || !continues)
}
