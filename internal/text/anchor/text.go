package anchor

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ContextSize is how many characters a selector keeps on each side of its quote, unless that leaves it a twin.
const ContextSize = 32

// mostPlaces bounds the work on a text that repeats itself without end.
const mostPlaces = 5000

// Span is a range of bytes.
type Span struct{ Start, End int }

// Text is a document in which many quotes can be placed. It is not for use by several goroutines.
type Text struct {
	raw string
	// folded is made on first need; origin gives the offset in raw of each of its bytes, and of its end.
	folded string
	origin []int32
	// seen is the rendered text, made on first need.
	seen *Text
}

// NewText prepares valid UTF-8.
func NewText(raw string) *Text { return &Text{raw: raw} }

// All returns the span of the whole text.
func (t *Text) All() Span { return Span{0, len(t.raw)} }

// Find returns where quote stands within scope: as it is but for markup; or else but for spacing, quotation
// marks and case; or else on the rendered page. Whole words that a reader sees come before the rest.
func (t *Text) Find(quote string, scope Span) []Span {
	found, alike := findAll(t.raw, quote, scope), t.findFolded(quote, scope)
	if len(found) == 1 {
		// Whoever copied the quote from the page could not tell it from the same words with some in bold.
		for _, at := range alike {
			elsewhere := at.End <= found[0].Start || at.Start >= found[0].End
			if elsewhere && strings.Join(strings.FieldsFunc(t.raw[at.Start:at.End], isMarkup), "") == quote {
				found = append(found, at)
			}
		}
	}
	if len(found) == 0 {
		found = alike
	}
	if len(found) == 0 {
		found = t.rendered().findFolded(quote, scope)
	}
	isLesser := func(at Span) bool { return t.cutsWord(at.Start) || t.cutsWord(at.End) || t.isHidden(at) }
	if whole := slices.DeleteFunc(slices.Clone(found), isLesser); len(whole) > 0 {
		return whole
	}
	return found
}

// findFolded returns raw spans.
func (t *Text) findFolded(quote string, scope Span) []Span {
	found := findAll(t.normal(), normalise(quote), t.toFolded(scope))
	for i := range found {
		found[i] = t.toRaw(found[i])
	}
	return found
}

// Select returns the selector of a span, with up to size characters of context a side from within scope.
func (t *Text) Select(span, scope Span, size int) Selector {
	start, end := span.Start, span.End
	for range size {
		_, before := utf8.DecodeLastRuneInString(t.raw[scope.Start:start])
		_, after := utf8.DecodeRuneInString(t.raw[end:scope.End])
		start, end = start-before, end+after
	}
	return Selector{Quote: t.raw[span.Start:span.End], Prefix: t.raw[start:span.Start], Suffix: t.raw[span.End:end]}
}

// Count returns how often each part of a selector occurs in the whole text.
func (t *Text) Count(s Selector) Counts {
	count := func(part string) int { return len(findAll(t.normal(), normalise(part), Span{0, len(t.normal())})) }
	return Counts{count(s.Quote), count(s.Prefix), count(s.Suffix)}
}

// findAll returns the places of part within scope, overlapping ones too, up to mostPlaces.
func findAll(text, part string, scope Span) (found []Span) {
	// The library's search is several times faster for a short string.
	key := part[:min(len(part), 32)]
	for at := scope.Start; part != "" && len(found) < mostPlaces; at++ {
		next := strings.Index(text[at:scope.End], key)
		if next < 0 {
			break
		}
		at += next
		if strings.HasPrefix(text[at:scope.End], part) {
			found = append(found, Span{at, at + len(part)})
		}
	}
	return found
}

func (t *Text) normal() string {
	if t.origin == nil {
		t.origin = make([]int32, 0, len(t.raw)+1)
		t.folded = fold(t.raw, &t.origin)
		t.origin = append(t.origin, int32(len(t.raw)))
	}
	return t.folded
}

// toRaw leaves out the markup that follows the span.
func (t *Text) toRaw(s Span) Span {
	start, end := int(t.origin[s.Start]), int(t.origin[s.End])
	return Span{start, start + len(strings.TrimRight(t.raw[start:end], markup))}
}

func (t *Text) toFolded(s Span) Span {
	size := len(t.normal())
	at := func(offset int) int { return sort.Search(size, func(i int) bool { return int(t.origin[i]) >= offset }) }
	return Span{at(s.Start), at(s.End)}
}

// normalise returns text as it stands in a folded document, without outer spaces.
func normalise(text string) string { return strings.TrimSpace(fold(text, new([]int32))) }

// fold evens out white space, quotation marks, case, markup and the spelling of accents, and appends to
// origin the offset that each byte of the result came from.
func fold(text string, origin *[]int32) string {
	out := make([]byte, 0, len(text))
	for at := 0; at < len(text); {
		size, letter := 1, text[at:at+1]
		if text[at] >= utf8.RuneSelf || (at+1 < len(text) && text[at+1] >= utf8.RuneSelf) {
			size = max(1, norm.NFC.NextBoundaryInString(text[at:], true))
			letter = norm.NFC.String(text[at : at+size])
		}
		for _, r := range letter {
			r = foldRune(r)
			if !isMarkup(r) && (r != ' ' || len(out) == 0 || out[len(out)-1] != ' ') {
				out = utf8.AppendRune(out, r)
			}
		}
		for len(*origin) < len(out) {
			*origin = append(*origin, int32(at))
		}
		at += size
	}
	return string(out)
}

func foldRune(r rune) rune {
	switch r {
	case '"', '‘', '’', '‚', '‛', '“', '”', '„', '‟', '«', '»', '‹', '›':
		return '\''
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	return unicode.ToLower(r)
}
