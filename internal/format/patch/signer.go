package patch

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// mostPieces is into how many signs a long addition is cut, so that an edit to it reads as partial.
	mostPieces = 6
	// leastWeight is how many letters and digits make a sign unlikely to turn up by chance.
	leastWeight = 10
	// nearReach is how many lines of context are tried one by one; from there on they double.
	nearReach = 6
)

// signer picks the signs for one file, in one way of matching.
type signer struct {
	match Match
	mixes *mixes
	// lines is the patched file between its two end marks, and keys is how they are compared.
	lines, keys []string
	patched     *lineIndex
	// starts holds where each stretch begins in lines.
	starts []int
}

// window is a range of the patched file's lines.
type window struct{ start, end int }

func newSigner(l layout, match Match) *signer {
	s := &signer{match: match, mixes: newMixes(l, match)}
	var lines []string
	for _, stretch := range l.stretches {
		s.starts, lines = append(s.starts, len(lines)+1), append(lines, stretch.after...)
	}
	s.patched = newFile([]byte(strings.Join(lines, ""))).index(match)
	s.lines = slices.Concat([]string{""}, lines, []string{""})
	s.keys = slices.Concat([]string{fileStart}, match.keys(lines), []string{fileEnd})
	return s
}

// rules returns signs for all that a stretch adds, which no file that has lost it can have, or nil.
func (s *signer) rules(index int, change stretch) []Rule {
	added := window{s.starts[index], s.starts[index] + len(change.after)}
	unwanted := s.unwanted(change, added)
	need := leastWeight
	if unwanted != nil {
		need = 1 // the old text guards against a chance match
	}
	pieces := s.cut(added, index)
	if pieces == nil {
		widened, ok := s.widen(added, index, need)
		if !ok {
			if widened, ok = s.widen(added, index, 0); !ok {
				return nil
			}
		}
		pieces = []window{widened}
	}
	var rules []Rule
	for _, piece := range pieces {
		w := s.trim(piece)
		rules = append(rules, Rule{Match: s.match, AtStart: piece.start == 0, AtEnd: piece.end == len(s.keys), Contains: []string{s.sign(s.lines[w.start:w.end])}})
	}
	rules[0].NotContains = unwanted
	return rules
}

// cut divides added lines into pieces that each tell on their own, or returns nil.
func (s *signer) cut(added window, index int) []window {
	var pieces []window
	size := (added.end - added.start + mostPieces - 1) / mostPieces
	for start, end := added.start, added.start+size; size > 0 && end <= added.end; end += size {
		if s.tells(window{start, end}, index, 2*leastWeight) {
			pieces, start = append(pieces, window{start, end}), end
		}
	}
	if pieces != nil {
		pieces[len(pieces)-1].end = added.end
	}
	return pieces
}

// widen adds as little context as makes the window tell, and of equals the weightiest. It leans
// on an end of the file only if it must: that is where upstream adds things.
func (s *signer) widen(added window, index, need int) (window, bool) {
	for _, useEnds := range []bool{false, true} {
		for reach := range nearReach + 1 {
			best, heaviest := window{}, -1
			for down := range reach + 1 {
				w := s.extend(added, reach-down, down)
				score := weight(s.lines[w.start:w.end]...)
				if useEnds == (w.start == 0 || w.end == len(s.keys)) && score > heaviest && s.tells(w, index, need) {
					best, heaviest = w, score
				}
			}
			if heaviest >= 0 {
				return best, true
			}
		}
	}
	for reach := nearReach; ; reach *= 2 {
		if w := s.extend(added, reach, reach); s.tells(w, index, need) {
			return w, true
		}
		if reach > len(s.keys) {
			return window{}, false
		}
	}
}

// extend moves a window's edges outwards by so many lines that are not blank.
func (s *signer) extend(w window, up, down int) window {
	for ; up > 0 && w.start > 0; up-- {
		for w.start--; s.keys[w.start] == ""; {
			w.start--
		}
	}
	for ; down > 0 && w.end < len(s.keys); down-- {
		for w.end++; s.keys[w.end-1] == ""; {
			w.end++
		}
	}
	return w
}

// trim leaves out the end marks and outer blank lines, which a sign cannot hold.
func (s *signer) trim(w window) window {
	for w.start < w.end && (w.start == 0 || s.keys[w.start] == "") {
		w.start++
	}
	for w.start < w.end && (w.end == len(s.keys) || s.keys[w.end-1] == "") {
		w.end--
	}
	return w
}

// tells reports whether a window's lines are there only while the stretch is.
func (s *signer) tells(w window, index, need int) bool {
	inner := s.trim(w)
	keys := s.keys[inner.start:inner.end]
	if isBlank(strings.Join(keys, "")) || weight(keys...) < need {
		return false
	}
	if w.start == 0 {
		keys = slices.Concat([]string{fileStart}, keys)
	}
	if w.end == len(s.keys) {
		keys = slices.Concat(keys, []string{fileEnd})
	}
	return !s.mixes.occursWithout(keys, index)
}

// unwanted returns removed text that the patched file has nowhere: the weightiest such line,
// else all the lines, if need be with a neighbour.
func (s *signer) unwanted(change stretch, added window) []string {
	if isBlank(strings.Join(change.before, "")) {
		return nil
	}
	var choices [][]string
	for _, line := range slices.SortedStableFunc(slices.Values(change.before), func(a, b string) int { return weight(b) - weight(a) }) {
		if weight(line) >= leastWeight {
			choices = append(choices, []string{line})
		}
	}
	around := s.extend(added, 1, 1)
	choices = append(choices, change.before,
		slices.Concat(s.lines[around.start:added.start], change.before), slices.Concat(change.before, s.lines[added.end:around.end]))
	for _, lines := range choices {
		sign := s.sign(lines)
		if weight(sign) > 0 && s.patched.find(s.match.keys(splitLines(sign))) == nil {
			return []string{sign}
		}
	}
	return nil
}

// sign keeps the inner indentation, so that a tool that knows only substrings finds it too.
func (s *signer) sign(lines []string) string {
	return s.match.trim(strings.Join(lines, ""))
}

func weight(lines ...string) (count int) {
	for _, line := range lines {
		for _, r := range line {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				count++
			}
		}
	}
	return count
}
