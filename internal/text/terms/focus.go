package terms

// sieve tells by its first three letters whether an English word could have one of some stems.
// A stem is the start of its word, but for its last letter ("happy", "happi") and the few words
// like "dying".
type sieve [1 << 15 / 64]uint64

func letterBits(c byte) int { return int(c & 31) }

func (s *sieve) admit(term string) {
	known := min(len(term), 3)
	if len(term) == 3 {
		known--
	}
	first, count := 0, 1
	for i := range 3 {
		first <<= 5
		if i < known {
			first |= letterBits(term[i])
		} else {
			count <<= 5
		}
	}
	for key := first; key < first+count; key++ {
		s[key/64] |= 1 << (key % 64)
	}
}

// rejects is true only for a single word of plain letters that can have none of the stems.
func (s *sieve) rejects(spelling string) bool {
	if len(spelling) < 3 || spelling[1] == 'y' || !isLetter(spelling[0]) {
		return false
	}
	key := letterBits(spelling[0])<<10 | letterBits(spelling[1])<<5 | letterBits(spelling[2])
	if s[key/64]&(1<<(key%64)) != 0 {
		return false
	}
	for i := 1; i < len(spelling); i++ {
		if spelling[i] < 'a' || spelling[i] > 'z' {
			return false
		}
	}
	return true
}

// Focus says that from now on only the terms numbered so far matter, so a word that cannot have
// one of them as its stem is left unstemmed.
func (a *Analyzer) Focus() {
	a.sieve = new(sieve)
	for _, term := range a.terms {
		a.sieve.admit(term)
	}
	a.passedOver = &Word{Term: a.Intern("")}
}

func (a *Analyzer) stem(folded string) string {
	if a.sieve != nil && a.sieve.rejects(folded) {
		return folded
	}
	return Stem(folded)
}

// Sift is Tokens for a reader who only looks for the terms in focus. Most other words come back
// unanalysed, as one Word with no text, which saves most of the cost of reading.
func (a *Analyzer) Sift(dst []Token, line string) []Token {
	a.sifting = true
	dst = a.Tokens(dst, line)
	a.sifting = false
	return dst
}
