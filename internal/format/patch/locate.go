package patch

import (
	"fmt"
	"slices"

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
}

// spot is where one side of a hunk stands in a file.
type spot struct {
	start, end int
	applied    bool
}

// layOut finds each hunk in f, applied or not, and at any distance from the line that it names.
// The diff library's own Apply knows one direction only, and no distance.
func layOut(f *file, hunks []*gitdiff.TextFragment) (layout, error) {
	const mostFuzz = 2
	ix := f.index(Exact)
	var l layout
	done, shift := 0, 0
	for i, hunk := range hunks {
		var lines []gitdiff.Line
		var spots []spot
		expected := 0
		for fuzz := 0; len(spots) == 0; fuzz++ {
			if fuzz > mostFuzz {
				return l, fmt.Errorf("hunk %d (line %d) fits neither with the change nor without it", i+1, hunk.OldPosition)
			}
			// One line of context always stays.
			lead, trail := min(fuzz, max(0, int(hunk.LeadingContext)-1)), min(fuzz, max(0, int(hunk.TrailingContext)-1))
			lines, expected = hunk.Lines[lead:len(hunk.Lines)-trail], int(hunk.OldPosition-min(1, hunk.OldLines))+lead
			if spots = spotsOf(ix, hunk, lines, done, expected+shift); len(spots) > 0 && fuzz > 0 {
				l.fuzzy++
			}
		}
		at, ok := choose(spots, expected+shift)
		if !ok {
			return l, fmt.Errorf("hunk %d (line %d) fits with the change in one place and without it in another", i+1, hunk.OldPosition)
		}
		if at.applied {
			l.applied++
		}
		l.keep(ix.keys[done:at.start]...)
		l.add(lines, i+1)
		done, shift = at.end, at.end-expected-len(side(lines, false))
	}
	l.keep(ix.keys[done:]...)
	return l, nil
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
func spotsOf(ix *lineIndex, hunk *gitdiff.TextFragment, lines []gitdiff.Line, done, expected int) []spot {
	// Context on one side only means that the file ends on the other.
	atStart, atEnd := hunk.LeadingContext == 0 && hunk.TrailingContext > 0 && hunk.OldPosition <= 1, hunk.TrailingContext == 0 && hunk.LeadingContext > 0
	distance := func(at int) int { return max(at-expected, expected-at) }
	var spots []spot
	for _, applied := range []bool{false, true} {
		text, places := side(lines, applied), []int{expected}
		if len(text) > 0 {
			places = ix.find(text)
		}
		places = slices.DeleteFunc(places, func(at int) bool {
			end := at + len(text)
			return at < done || end > len(ix.keys) || (atStart && at > 0) || (atEnd && end < len(ix.keys))
		})
		if len(places) > 0 {
			at := slices.MinFunc(places, func(a, b int) int { return distance(a) - distance(b) })
			spots = append(spots, spot{at, at + len(text), applied})
		}
	}
	return spots
}

// choose decides between the two sides of a hunk. A wrong guess could call a lost patch OK, so
// it makes none.
func choose(spots []spot, expected int) (spot, bool) {
	if len(spots) == 1 {
		return spots[0], true
	}
	long, short := spots[0], spots[1]
	if long.end-long.start < short.end-short.start {
		long, short = short, long
	}
	switch {
	case long.start == expected:
		return long, true
	case short.start == short.end: // a side with no lines fits anywhere
		return spot{}, false
	case short.start == expected:
		return short, true
	}
	return long, long.start <= short.start && short.end <= long.end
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
