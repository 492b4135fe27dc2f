package journal

import "fmt"

// IsChanged reports whether the line's record differs from what was written: its checksum does not fit.
func (l Line) IsChanged() bool { return l.Record.Checksum != checksum(l.Raw) }

// Flaws says in words what is wrong with a whole record, which follows the record numbered previous and so
// many torn lines. Each of those may or may not have used up a number.
func (l Line) Flaws(previous, torn int) (flaws []string) {
	if l.IsChanged() {
		flaws = append(flaws, "changed after it was written")
	}
	switch first, last := previous+1, l.Record.Seq-1; {
	case last < previous:
		flaws = append(flaws, "the numbers go back here, as they do after a merge")
	case last <= previous+torn:
	case first == last:
		flaws = append(flaws, fmt.Sprintf("%s is missing before it", idOf(first)))
	default:
		flaws = append(flaws, fmt.Sprintf("%s to %s are missing before it", idOf(first), idOf(last)))
	}
	return flaws
}
