package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

// Shape says what sort of word a word is.
type Shape uint8

// The shapes.
const (
	Letters Shape = iota // refused
	Mixed                // E0308, sda1, 0x80070005
	Number               // 2525, 4.7.12
	Hex                  // 0x1f, 9f4ef63
	Char                 // one character of a script without spaces
	Pair                 // two such characters
)

// Word is one spelling of a word, analysed.
type Word struct {
	// Text is the word folded, and Term its stem.
	Text string
	Term ID
	// Index is the word's place in Analyzer.Words.
	Index int32
	// Parts are the terms of the words within a camelCase name, or beside its digits.
	Parts []ID
	Shape Shape
}

func (a *Analyzer) analyse(spelling string) *Word {
	w := &Word{Text: Fold(spelling)}
	w.Shape = shapeOf(w.Text)
	w.Term = a.Intern(a.stem(w.Text))
	if w.Shape == Letters || w.Shape == Mixed {
		for _, part := range splitName(spelling) {
			w.Parts = append(w.Parts, a.Intern(a.stem(Fold(part))))
		}
	}
	return w
}

func shapeOf(folded string) Shape {
	if first, size := utf8.DecodeRuneInString(folded); isUnspaced(first) {
		if size == len(folded) {
			return Char
		}
		return Pair
	}
	digits, hexLetters := 0, 0
	for _, c := range []byte(folded) {
		if isDigit(c) || c == '.' {
			digits++
		} else if c >= 'a' && c <= 'f' {
			hexLetters++
		}
	}
	const shortestHex = 6
	switch {
	case digits == 0:
		return Letters
	case digits == len(folded):
		return Number
	case len(folded) == len("0x80070005") && (strings.HasPrefix(folded, "0x8") || strings.HasPrefix(folded, "0xc")):
		return Mixed // a Windows status code names the fault
	case digits+hexLetters == len(folded) && len(folded) >= shortestHex,
		digits+hexLetters == len(folded)-1 && strings.HasPrefix(folded, "0x"):
		return Hex
	}
	return Mixed
}

// Stem returns the term for a folded word: its English or Russian stem, or the word itself.
func Stem(folded string) string {
	const shortest, longest = 3, 64
	if len(folded) < shortest || len(folded) > longest {
		return folded
	}
	var stem func(*snowballstem.Env) bool
	switch {
	case !strings.ContainsFunc(folded, func(r rune) bool { return r < 'a' || r > 'z' }):
		stem = english.Stem
	case !strings.ContainsFunc(folded, func(r rune) bool { return r < 'а' || r > 'я' }):
		stem = russian.Stem
	default:
		return folded
	}
	env := snowballstem.NewEnv(folded)
	stem(env)
	return env.Current()
}

// splitName returns the words of "parseHTTPReply2" and the version of "v4.7", or nil if name is a single word.
func splitName(name string) []string {
	const longest = 64 // beyond that it is encoded data, not a name
	if len(name) > longest || !strings.ContainsFunc(name[1:], func(r rune) bool { return r < 'a' || r > 'z' }) && !isDigit(name[0]) {
		return nil
	}
	var parts []string
	start := 0
	cut := func(end int) {
		if part := name[start:end]; len(part) < len(name) && utf8.RuneCountInString(part) > 1 && (!isDigit(part[0]) || strings.Contains(part, ".")) {
			parts = append(parts, part)
		}
		start = end
	}
	numeric := func(r rune) bool { return r == '.' || unicode.IsDigit(r) }
	var last rune
	for at, r := range name {
		rest := name[at+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		switch {
		case at == 0:
		case numeric(r) != numeric(last),
			unicode.IsUpper(r) && unicode.IsLower(last),
			unicode.IsUpper(r) && unicode.IsUpper(last) && unicode.IsLower(next) && rest != "s": // not "URLs"
			cut(at)
		}
		last = r
	}
	cut(len(name))
	return parts
}
