package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold removes the differences that a search ignores: letter case, accents and Unicode forms.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	var b strings.Builder
	b.Grow(len(text))
	accented := false // whether marks here are accents; in other scripts they spell the word
	for _, r := range norm.NFKC.String(text) {
		switch {
		case r < utf8.RuneSelf:
			accented = true
			b.WriteRune(unicode.ToLower(r))
		case isInvisible(r), unicode.Is(unicode.Mn, r) && (accented || isVowelPoint(r)):
		default:
			accented = r < 0x530 || (r >= 0x1e00 && r < 0x2000) // Latin, Greek and Cyrillic
			foldLetter(&b, unicode.ToLower(r), accented)
		}
	}
	return b.String()
}

func foldLetter(b *strings.Builder, r rune, accented bool) {
	switch {
	case r >= 'а' && r <= 'я': // keeps й, which is a letter of its own
		b.WriteRune(r)
	case plainSpelling(r) != "":
		b.WriteString(plainSpelling(r))
	case accented:
		base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		b.WriteRune(base)
	default:
		b.WriteRune(r)
	}
}

// plainSpelling covers the characters that Unicode does not decompose.
func plainSpelling(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	case '‘', '’':
		return "'"
	case '“', '”':
		return `"`
	}
	return ""
}

// isInvisible covers soft hyphens, joiners and variation selectors.
func isInvisible(r rune) bool {
	return r == 0xad || r == 0x200c || r == 0x200d || r == 0x2060 || r == 0xfeff || (r >= 0xfe00 && r <= 0xfe0f)
}

// isVowelPoint covers the optional marks of Hebrew and Arabic.
func isVowelPoint(r rune) bool { return r >= 0x591 && r <= 0x670 }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isUnspaced reports whether r belongs to a script whose words are not set apart by spaces.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
