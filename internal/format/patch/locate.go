package patch

import (
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// stretch is a run of a file's lines. One that the patch changes has a hunk, counted from 1.
type stretch struct {
	before, after []string
	hunk          int
}

// layout is a whole file in both of its states, whichever of them the tree has now.
type layout struct {
	stretches []stretch
	// applied counts the hunks that are in the tree, and fuzzy those whose context has changed.
	applied, fuzzy int
	hunks          []fitted
}

// fitted is a hunk at its spot. Its lines lack the first lead lines, and the last ones, if those did not fit.
type fitted struct {
	spot
	lines []gitdiff.Line
	lead  int
	// guessed marks a hunk that fits only with less context, and then in several places.
	guessed bool
}

// knownState says which side of a diff a file has, where that does not have to be made out from its text.
type knownState int

const (
	eitherState knownState = iota
	unpatchedState
	patchedState
)

// spot is where one side of a hunk stands in a file.
type spot struct {
	start, end int
	applied    bool
}

// lostHunk reports a hunk, counted from 1, that has no place in a file.
type lostHunk struct {
	number int
	line   int64
}

func (h lostHunk) Error() string {
	return fmt.Sprintf("hunk %d (line %d) fits neither with the change nor without it", h.number, h.line)
}

// layOut finds each hunk in f, applied or not, and at any distance from the line that it names.
// The diff library's own Apply knows one direction only, and no distance.
func layOut(f *file, change placed) (layout, error) {
	const mostFuzz = 2
	ix := f.index(Exact)
	applied, known := change.known == patchedState, change.known != eitherState
	if !known {
		applied, known = knownSide(f, change.File)
	}
	otherSide := func(s spot) bool { return known && s.applied != applied }
	var l layout
	done, shift := 0, 0
	for i, hunk := range change.TextFragments {
		var lines []gitdiff.Line
		var spots []spot
		expected, lead, loose := 0, 0, false
		for fuzz := 0; len(spots) == 0; fuzz++ {
			if fuzz > mostFuzz {
				return l, lostHunk{i + 1, hunk.OldPosition}
			}
			// One line of context always stays.
			lead, loose = min(fuzz, max(0, int(hunk.LeadingContext)-1)), fuzz > 0
			trail := min(fuzz, max(0, int(hunk.TrailingContext)-1))
			lines, expected = hunk.Lines[lead:len(hunk.Lines)-trail], int(hunk.OldPosition-min(1, hunk.OldLines))+lead
			spots = slices.DeleteFunc(spotsOf(ix, hunk, lines, done, expected+shift, loose), otherSide)
			if len(spots) == 0 && !strings.HasSuffix(f.text, "\n") {
				lines = withoutLastLineEnd(lines)
				spots = slices.DeleteFunc(spotsOf(ix, hunk, lines, done, expected+shift, loose), otherSide)
			}
		}
		if loose {
			l.fuzzy++
		}
		if slices.Equal(side(lines, false), side(lines, true)) {
			spots = spots[:1] // only line ends differ
		}
		at, ok := choose(ix, spots, expected+shift)
		if !ok {
			return l, fmt.Errorf("hunk %d (line %d) fits both with the change and without it", i+1, hunk.OldPosition)
		}
		if at.applied {
			l.applied++
		}
		guessed := loose && at.end > at.start && len(ix.find(ix.keys[at.start:at.end])) > 1
		l.hunks = append(l.hunks, fitted{at, lines, lead, guessed})
		l.keep(ix.keys[done:at.start]...)
		l.add(lines, i+1)
		done, shift = at.end, at.end-expected-len(side(lines, false))
	}
	l.keep(ix.keys[done:]...)
	return l, nil
}

// withoutLastLineEnd mends a hunk from pnpm, which drops the mark that says a file has no final line end.
func withoutLastLineEnd(lines []gitdiff.Line) []gitdiff.Line {
	lines = slices.Clone(lines)
	if last := &lines[len(lines)-1]; last.Line != "\n" {
		last.Line = strings.TrimSuffix(last.Line, "\n")
	}
	return lines
}

func side(lines []gitdiff.Line, applied bool) []string {
	var text []string
	for _, line := range lines {
		if (applied && line.New()) || (!applied && line.Old()) {
			text = append(text, line.Line)
		}
	}
	return text
}

// spotsOf returns the nearest place, from line done on, of each side of a hunk that has one.
func spotsOf(ix *lineIndex, hunk *gitdiff.TextFragment, lines []gitdiff.Line, done, expected int, loose bool) []spot {
	// Context on one side only means that the file ends on the other.
	atStart, atEnd := hunk.LeadingContext == 0 && hunk.TrailingContext > 0 && hunk.OldPosition <= 1, hunk.TrailingContext == 0 && hunk.LeadingContext > 0
	distance := func(at int) int { return max(at-expected, expected-at) }
	var spots []spot
	for _, applied := range []bool{false, true} {
		text, places := side(lines, applied), []int{expected}
		if len(text) > 0 {
			places = ix.find(text)
		}
		// A side that is all context proves nothing away from that end, however loose the fit may be.
		tied := !loose || (applied && hunk.LinesAdded == 0) || (!applied && hunk.LinesDeleted == 0)
		places = slices.DeleteFunc(places, func(at int) bool {
			end := at + len(text)
			return at < done || end > len(ix.keys) || (tied && atStart && at > 0) || (tied && atEnd && end < len(ix.keys))
		})
		if len(places) > 0 {
			at := slices.MinFunc(places, func(a, b int) int { return distance(a) - distance(b) })
			spots = append(spots, spot{at, at + len(text), applied})
		}
	}
	return spots
}

// knownSide reports whether f is, by the hashes in git's header, exactly one side of the change.
func knownSide(f *file, change *gitdiff.File) (applied, known bool) {
	const shortest = 7
	if len(change.OldOIDPrefix) < shortest || len(change.NewOIDPrefix) < shortest {
		return false, false
	}
	blob := fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(f.data)), f.data...)))
	applied = strings.HasPrefix(blob, change.NewOIDPrefix)
	return applied, applied != strings.HasPrefix(blob, change.OldOIDPrefix)
}

// choose decides between the two sides of a hunk. A wrong guess could call a lost patch OK, so
// it makes none that could.
func choose(ix *lineIndex, spots []spot, expected int) (spot, bool) {
	if len(spots) == 1 {
		return spots[0], true
	}
	old, patched := spots[0], spots[1]
	switch {
	case patched.start == patched.end: // a deletion without context, whose lines are still in place
		return old, old.start == expected
	case old.start == old.end:
		return spot{}, false
	case old.start < patched.end && patched.start < old.end:
		return chooseNested(ix, old, patched, expected)
	case old.start == expected:
		return old, true
	}
	return patched, patched.start == expected
}

// chooseNested is for a block that ends like its neighbour, so that the side with the block holds
// the side without it. The line number tells them apart. In a file that has moved on, a whole
// block that is there once is not there by chance.
func chooseNested(ix *lineIndex, old, patched spot, expected int) (spot, bool) {
	outer, inner := patched, old
	if old.start < patched.start {
		outer, inner = old, patched
	}
	switch {
	case outer.start == inner.start || outer.end != inner.end:
		return spot{}, false
	case outer.start == expected:
		return outer, true
	case inner.start == expected:
		return inner, true
	}
	return outer, slices.ContainsFunc(ix.keys[outer.start:outer.end-(inner.end-inner.start)], func(line string) bool {
		return weight(line) >= leastWeight && len(ix.places[line]) == 1
	})
}

func (l *layout) keep(lines ...string) {
	if len(lines) > 0 {
		l.stretches = append(l.stretches, stretch{before: lines, after: lines})
	}
}

func (l *layout) add(lines []gitdiff.Line, hunk int) {
	for len(lines) > 0 {
		if lines[0].Op == gitdiff.OpContext {
			l.keep(lines[0].Line)
			lines = lines[1:]
			continue
		}
		end := slices.IndexFunc(lines, func(line gitdiff.Line) bool { return line.Op == gitdiff.OpContext })
		if end < 0 {
			end = len(lines)
		}
		l.stretches = append(l.stretches, stretch{side(lines[:end], false), side(lines[:end], true), hunk})
		lines = lines[end:]
	}
}
