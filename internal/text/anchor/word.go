package anchor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

// letters measures a text without its spaces and signs. It counts bytes, so a Chinese character weighs
// as much as a short word.
func letters(text string) int { return len(strings.Join(wordsOf(text), "")) }

// joins reports whether before ends and after starts inside one word, as a reader sees it. Scripts without spaces
// show no words.
func joins(before, after string) bool {
	const emphasis = "*`~"
	before, after = strings.TrimRight(before, emphasis), strings.TrimLeft(after, emphasis)
	if strings.HasSuffix(before, "-[") { // a link's label
		before = strings.TrimSuffix(before, "[")
	}
	spaced := func(r rune) bool {
		return isWordRune(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	// Some signs stand inside a word: 5,000, can't, read_timeout, non-blocking, docs/setup.md.
	binds := func(left, sign, right rune) bool {
		inNumber := unicode.IsDigit(left) && unicode.IsDigit(right) && sign == ','
		return inNumber || (spaced(left) && spaced(right) && strings.ContainsRune("'’_-‐‑./@", sign))
	}
	last, lastSize := utf8.DecodeLastRuneInString(before)
	first, firstSize := utf8.DecodeRuneInString(after)
	earlier, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before[:len(before)-lastSize], emphasis))
	later, _ := utf8.DecodeRuneInString(strings.TrimLeft(after[firstSize:], emphasis))
	return (spaced(last) && spaced(first)) || binds(earlier, last, first) || binds(last, first, later)
}

// cutsWord reports whether an offset in the raw text lies inside a word.
func (t *Text) cutsWord(offset int) bool { return joins(t.raw[:offset], t.raw[offset:]) }

// resembles reports whether two folded passages share most of their longer words.
func resembles(a, b string) bool {
	long := func(text string) []string {
		return slices.DeleteFunc(wordsOf(text), func(word string) bool { return len(word) <= 3 })
	}
	first, second := long(a), long(b)
	shared := 0
	for _, word := range first {
		if slices.Contains(second, word) {
			shared++
		}
	}
	return shared > 0 && 4*shared >= len(first)+len(second)
}
