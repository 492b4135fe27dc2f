package output

import (
	"slices"
	"strings"
)

// Around returns the lines that name the failure, each with up to reach lines before and after it.
func (o *Output) Around(reach int) string {
	var text strings.Builder
	for _, line := range o.around(reach) {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

func (o *Output) around(reach int) (near []Line) {
	next := 0
	for _, pick := range picks(o.Lines) {
		from := max(next, pick-reach)
		next = min(len(o.Lines), pick+reach+1)
		near = append(near, o.Lines[from:next]...)
	}
	return near
}

// Digest cuts a long output down to what can be searched while an agent waits: its first lines, its
// last, and the failure between them with the lines around it. The lines keep their ratings and
// their Index, and the output its fingerprints.
func (o *Output) Digest() *Output {
	const mostWhole, first, last, reach = 32 << 10, 15, 60, 15
	if len(o.Text) <= mostWhole {
		return o
	}
	kept := slices.Concat(o.Lines[:min(first, len(o.Lines))], o.around(reach), o.Lines[max(0, len(o.Lines)-last):])
	slices.SortStableFunc(kept, func(a, b Line) int { return a.Index - b.Index })
	kept = slices.Compact(kept)
	var text strings.Builder
	for i := range kept {
		kept[i].Written = kept[i].Text
		text.WriteString(kept[i].Text + "\n")
	}
	return &Output{Text: text.String(), Lines: kept, fingerprints: o.fingerprints}
}
