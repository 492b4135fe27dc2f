package anchor

import (
	"strings"
	"unicode"
)

// side is the folded context on one side of a quote.
type side struct {
	text     string
	isPrefix bool
	// own is the part in the quote's own sentence and line, and outer is the rest.
	own, outer string
	words      []string
}

// likeness says how the text beside a candidate compares with a side.
type likeness struct {
	// whole: all of the side is there. sentence: its own part is. outerNear: its outer part is close by.
	whole, sentence, outerNear bool
	// share is the share of the side's words that are close by.
	share float64
}

func newSide(raw string, isPrefix bool) side {
	const breaks = "\n.!?。"
	s := side{text: normalise(raw), isPrefix: isPrefix}
	if isPrefix {
		outer := raw[:len(strings.TrimRightFunc(raw, func(r rune) bool { return !strings.ContainsRune(breaks, r) }))]
		s.outer, s.own = normalise(outer), normalise(raw[len(outer):])
	} else {
		outer := strings.TrimLeftFunc(raw, func(r rune) bool { return !strings.ContainsRune(breaks, r) })
		s.own, s.outer = normalise(raw[:len(raw)-len(outer)]), normalise(strings.TrimLeft(outer, breaks))
	}
	for word := range strings.FieldsFuncSeq(s.text, func(r rune) bool { return !isWordRune(r) }) {
		if len(word) > 2 { // shorter ones are found anywhere
			s.words = append(s.words, word)
		}
	}
	return s
}

// compare takes all the folded text on this side of a candidate.
func (s side) compare(beside string) likeness {
	reach := min(len(beside), len(s.text)+120)
	near, touches := strings.TrimSpace(beside[:reach]), strings.HasPrefix
	if s.isPrefix {
		near, touches = strings.TrimSpace(beside[len(beside)-reach:]), strings.HasSuffix
	}
	like := likeness{whole: touches(near, s.text), sentence: touches(near, s.own), outerNear: strings.Contains(near, s.outer)}
	if like.whole {
		like.share = 1
		return like
	}
	for _, word := range s.words {
		if strings.Contains(near, word) {
			like.share += 1 / float64(len(s.words))
		}
	}
	return like
}

// vouches reports whether the side is intact, is long enough for that to be no accident, and
// faces something of the other side.
func (s side) vouches(like, other likeness) bool {
	const someWords = 0.3
	return like.whole && len(s.words) > 1 && (other.sentence || other.share >= someWords)
}

// displaced reports whether the sentence next to the quote's is still in the text but not beside
// the candidate, whose own sentence differs too: the quote then stood somewhere else.
func (s side) displaced(text string, like likeness) bool {
	const telling = 8
	return !like.sentence && !like.outerNear && len(s.outer) >= telling && strings.Contains(text, s.outer)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }
