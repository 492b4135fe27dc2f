package patch

import (
	"fmt"
	"slices"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Confirm holds an OK against the diff that the signs came from. A short sign such as "return;"
// may be written by upstream somewhere else, while the patch's own place stands without it.
func (d *Diff) Confirm(tree *Tree, v Verdict) Verdict {
	files, err := d.place(tree)
	if v.Status != OK || err != nil {
		return v
	}
	for _, p := range files {
		if p.from == "" || p.to == "" {
			continue
		}
		text := nonBlankLines(tree.file(p.to))
		for _, hunk := range p.TextFragments {
			for _, c := range changesOf(hunk) {
				if at, lost := text.lostPlace(c); lost {
					v.Status, v.Reason = Unknown, Partial
					v.Evidence = append(v.Evidence, Evidence{Role: Obstacle, File: p.to, Line: text.numbers[at],
						Detail: fmt.Sprintf("the kept diff puts %q here, and it stands only elsewhere", c.added[0])})
				} else if at, astray := text.strayCopy(c); astray {
					v.Status, v.Reason = Unknown, Partial
					v.Evidence = append(v.Evidence, Evidence{Role: Obstacle, File: p.to, Line: text.numbers[at],
						Detail: fmt.Sprintf("%q has none of its neighbours in the kept diff, so it may be upstream's own line", c.added[0])})
				}
			}
		}
	}
	if v.Status == OK {
		return v
	}
	if d.Applies(tree) == nil {
		v.Status, v.Reason = Missing, ""
	}
	return v
}

// nonBlank is a file's lines that are not blank, without their outer white space.
type nonBlank struct {
	lineIndex
	numbers []int
}

func nonBlankLines(f *file) *nonBlank {
	s := &nonBlank{lineIndex: lineIndex{places: map[string][]int{}}}
	for i, key := range f.index(Lines).keys {
		if key != "" {
			s.places[key] = append(s.places[key], len(s.keys))
			s.keys, s.numbers = append(s.keys, key), append(s.numbers, i+1)
		}
	}
	return s
}

// change is a run of added lines between its nearest neighbours in the patched file, none blank.
type change struct {
	above, added, below []string
	removed             int
}

func changesOf(hunk *gitdiff.TextFragment) (changes []change) {
	const neighbours = 3
	keys := func(lines []string) []string { return slices.DeleteFunc(Lines.keys(lines), isBlank) }
	var l layout
	l.add(hunk.Lines, 1)
	patched, start := keys(side(hunk.Lines, true)), 0
	for _, s := range l.stretches {
		end := start + len(keys(s.after))
		if s.hunk > 0 {
			above, below := patched[max(0, start-neighbours):start], patched[end:min(len(patched), end+neighbours)]
			changes = append(changes, change{above, patched[start:end], below, len(keys(s.before))})
		}
		start = end
	}
	return changes
}

// lostPlace returns a line at which the change's neighbours meet without it, if they fit there
// better than around any copy of its lines.
func (s *nonBlank) lostPlace(c change) (at int, lost bool) {
	const leeway = 2     // upstream may have put so many more lines of its own in the place
	const noChance = 120 // so many letters and digits are the patch, wherever they stand
	if len(c.added) == 0 || weight(c.added...) >= noChance || len(c.above)+len(c.below) == 0 {
		return 0, false
	}
	copies, best := s.find(c.added), 0
	for _, start := range copies {
		best = max(best, s.fit(c, start, start+len(c.added)))
		if best == len(c.above)+len(c.below) {
			return 0, false
		}
	}
	// A side without a neighbour is an end of the file.
	starts := []int{0}
	if len(c.above) > 0 {
		starts = nil
		for _, neighbour := range s.places[c.above[len(c.above)-1]] {
			starts = append(starts, neighbour+1)
		}
	}
	for _, start := range starts {
		for end := start; len(copies) > 0 && end <= min(len(s.keys), start+c.removed+leeway); end++ {
			meets := (len(c.below) == 0 && end == len(s.keys)) || (len(c.below) > 0 && end < len(s.keys) && s.keys[end] == c.below[0])
			next, _ := slices.BinarySearch(copies, start-len(c.added)+1)
			if holdsCopy := next < len(copies) && copies[next] < end; meets && !holdsCopy && s.fit(c, start, end) > best {
				return min(start, len(s.keys)-1), true
			}
		}
	}
	return 0, false
}

// strayCopy returns a copy of a change so short that upstream could have written it, if no copy
// has kept even one of its neighbours.
func (s *nonBlank) strayCopy(c change) (at int, astray bool) {
	const (
		short       = 40
		leastAround = 3 // fewer neighbours can all go in one small edit
	)
	telling := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return weight(line) == 0 })
	}
	c.above, c.below = telling(c.above), telling(c.below)
	if len(c.added) == 0 || weight(c.added...) >= short || len(c.above)+len(c.below) < leastAround {
		return 0, false
	}
	copies := s.find(c.added)
	if len(copies) == 0 || slices.ContainsFunc(copies, func(start int) bool { return s.fit(c, start, start+len(c.added)) > 0 }) {
		return 0, false
	}
	return copies[0], true
}

// fit counts the change's neighbours that stand close to the lines from start to end, on their own side.
func (s *nonBlank) fit(c change, start, end int) (count int) {
	const reach = 6
	for _, side := range [][2][]string{{c.above, s.keys[max(0, start-reach):start]}, {c.below, s.keys[end:min(len(s.keys), end+reach)]}} {
		for _, neighbour := range side[0] {
			if slices.Contains(side[1], neighbour) {
				count++
			}
		}
	}
	return count
}
