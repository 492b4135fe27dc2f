package anchor

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// side is the folded context on one side of a quote.
type side struct {
	text     string
	isPrefix bool
	// own is the part in the quote's own sentence and line, and outer is the rest.
	own, outer string
	words      []string
	// farthest is the outermost of its longer words, other than one that may be cut.
	farthest string
}

// likeness says how the text beside a candidate compares with a side.
type likeness struct {
	// whole: all of the side is there. sentence: its own part is. outerNear: its outer part is close by.
	whole, sentence, outerNear bool
	// resumes says that its farthest word is close by.
	resumes bool
	// share is the share of the side's words that are close by.
	share float64
	// touching counts the side's letters that still run on from the candidate, and kept those in its longest
	// run that is close by.
	touching, kept int
}

// breaks end a sentence or a line.
const breaks = "\n.!?。"

func (s Selector) sides() (prefix, suffix side) {
	prefix, suffix = newSide(s.Prefix, true), newSide(s.Suffix, false)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s.Quote, markup+` "')”’»`))
	if strings.ContainsRune(breaks, last) {
		suffix.own, suffix.outer = "", suffix.text
	}
	return prefix, suffix
}

func newSide(raw string, isPrefix bool) side {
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
	inward := wordsOf(s.text)
	if !isPrefix {
		slices.Reverse(inward)
	}
	if len(inward) > 1 {
		inward = inward[1:]
	}
	if at := slices.IndexFunc(inward, func(word string) bool { return len(word) > 3 }); at >= 0 {
		s.farthest = inward[at]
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
	like.touching, like.resumes = s.touching(near), strings.Contains(s.within(near, 60), s.farthest)
	if like.whole {
		like.share, like.kept = 1, like.touching
		return like
	}
	like.kept = max(like.touching, s.kept(near))
	for _, word := range s.words {
		if strings.Contains(near, word) {
			like.share += 1 / float64(len(s.words))
		}
	}
	return like
}

// within returns the part of the text beside a candidate that the side would take up, with so many bytes inserted.
func (s side) within(beside string, inserted int) string {
	size := min(len(beside), len(s.text)+inserted)
	if s.isPrefix {
		return beside[len(beside)-size:]
	}
	return beside[:size]
}

// kept counts the letters in the side's longest run of words that still stands close to the candidate.
func (s side) kept(near string) (most int) {
	const inserted, shortestRun = 40, 5
	near = s.within(near, inserted)
	words := strings.Fields(s.text)
	for first := range words {
		for end := first + 1; end <= len(words); end++ {
			run := strings.Join(words[first:end], " ")
			if !strings.Contains(near, run) {
				break
			}
			if len(run) >= shortestRun {
				most = max(most, letters(run))
			}
		}
	}
	return most
}

func (s side) touching(near string) int {
	size := 0
	if s.isPrefix {
		for size < min(len(near), len(s.text)) && near[len(near)-1-size] == s.text[len(s.text)-1-size] {
			size++
		}
		return letters(near[len(near)-size:])
	}
	for size < min(len(near), len(s.text)) && near[size] == s.text[size] {
		size++
	}
	return letters(near[:size])
}

// leftBehind reports whether the side is still in the text, and the candidate has come away from it. That
// counts if it holds much of the quote's sentence, or if it holds none and the other side of that has changed.
func (s side) leftBehind(text string, like, other likeness) bool {
	const telling = 12
	ownIsAway := letters(s.own) >= telling && like.share < 0.5 && !like.sentence
	isOtherSentence := s.own == "" && letters(s.text) >= telling && !like.whole && !other.sentence
	return (ownIsAway || isOtherSentence) && strings.Contains(text, s.text)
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
