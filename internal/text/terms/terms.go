// Package terms turns text into search terms, the same way for notes and for queries.
//
// It drops colour codes, reads JSON escapes, folds case and accents, and stems English and Russian. A
// camelCase name also gives its words, and a dotted number such as 4.7.12 stays whole. Scripts without
// spaces give each character and each pair.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
)

// MaxWord is the longest word, in bytes. A longer one is cut into overlapping pieces, such that
// any part of it of up to MaxWord/2 bytes lies within one piece.
const MaxWord = 128

// ID numbers a term within one Analyzer, from 0.
type ID int32

// Token is a word at bytes Start to End of its line.
type Token struct {
	*Word
	Start, End int32
}

// Analyzer remembers the words that it has met. It is not safe for concurrent use.
type Analyzer struct {
	words map[string]*Word
	ids   map[string]ID
	terms []string
	met   []*Word
	// degrees is filled as far as it has been asked for.
	degrees []Commonness

	sieve      *sieve
	passedOver *Word
	sifting    bool
}

// New returns an empty Analyzer for whole documents.
func New() *Analyzer { return NewFor(1024) }

// NewFor returns an empty Analyzer with room for so many words.
func NewFor(words int) *Analyzer {
	return &Analyzer{words: make(map[string]*Word, words), ids: make(map[string]ID, words)}
}

// Term returns the text of a term: letters, digits, marks and dots, folded.
func (a *Analyzer) Term(id ID) string { return a.terms[id] }

// Len returns how many terms the Analyzer has numbered.
func (a *Analyzer) Len() int { return len(a.terms) }

// Words returns every spelling met so far.
func (a *Analyzer) Words() []*Word { return a.met }

// Intern returns the number of a term.
func (a *Analyzer) Intern(term string) ID {
	id, ok := a.ids[term]
	if !ok {
		id = ID(len(a.terms))
		a.ids[term] = id
		a.terms = append(a.terms, term)
	}
	return id
}

// Tokens appends the words of one line to dst. Text without spaces, such as Chinese, gives each
// character and each pair of neighbours.
func (a *Analyzer) Tokens(dst []Token, line string) []Token {
	lastChar := Token{End: -1}
	for at := 0; at < len(line); {
		if c := line[at]; c < utf8.RuneSelf && !isWordByte[c] {
			at++
			continue
		}
		end := wordEnd(line, at)
		if end > at {
			dst = a.appendWord(dst, line, at, end)
			at = end
			continue
		}
		r, size := utf8.DecodeRuneInString(line[at:])
		if isUnspaced(r) && isWordRune(r) {
			char := Token{a.word(line[at : at+size]), int32(at), int32(at + size)}
			if lastChar.End == char.Start {
				dst = append(dst, Token{a.word(line[lastChar.Start:char.End]), lastChar.Start, char.End})
			}
			dst, lastChar = append(dst, char), char
		}
		at += size
	}
	return dst
}

var isWordByte = func() (table [utf8.RuneSelf]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = isLetter(c) || isDigit(c)
	}
	return table
}()

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// wordEnd returns where the spaced word that starts at from ends; that is from if none starts there.
func wordEnd(line string, from int) int {
	at := from
	for at < len(line) {
		if c := line[at]; c < utf8.RuneSelf {
			if !isWordByte[c] && !isDecimalPoint(line, from, at) {
				break
			}
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(line[at:])
		joins := at > from && (isInvisible(r) || unicode.IsMark(r))
		if isUnspaced(r) || (!joins && !unicode.IsLetter(r) && !unicode.IsNumber(r)) {
			break
		}
		at += size
	}
	return at
}

// isDecimalPoint keeps a version, an address or a fraction in one word.
func isDecimalPoint(line string, from, at int) bool {
	return line[at] == '.' && at > from && isDigit(line[at-1]) && at+1 < len(line) && isDigit(line[at+1])
}

func (a *Analyzer) appendWord(dst []Token, line string, start, end int) []Token {
	for end-start > MaxWord {
		piece := plain.Head(line[start:end], MaxWord)
		dst = append(dst, Token{a.word(piece), int32(start), int32(start + len(piece))})
		start += len(plain.Head(piece, MaxWord/2-utf8.UTFMax))
	}
	return append(dst, Token{a.word(line[start:end]), int32(start), int32(end)})
}

func (a *Analyzer) word(spelling string) *Word {
	if a.sifting && a.sieve.rejects(spelling) {
		return a.passedOver
	}
	if w := a.words[spelling]; w != nil {
		return w
	}
	spelling = strings.Clone(spelling) // or the cache would keep whole files alive
	w := a.analyse(spelling)
	w.Index = int32(len(a.met))
	a.met = append(a.met, w)
	a.words[spelling] = w
	return w
}
