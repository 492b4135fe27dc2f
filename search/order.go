package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// order scores the matches against each other and sorts them, best first. Their evidence
// becomes its share of the score.
func (q *query) order(matches []*match) {
	q.weighSameLines(matches)
	var top evidence
	for _, m := range matches {
		top.cover, top.overlap, top.text = max(top.cover, m.cover), max(top.overlap, m.overlap), max(top.text, m.text)
	}
	relative := func(value, top float64) float64 { return value / max(top, math.SmallestNonzeroFloat64) }
	for _, m := range matches {
		m.evidence = evidence{
			sameLine: sameLineShare * m.sameLine,
			cover:    coverShare * relative(m.cover, top.cover),
			title:    titleShare * m.title,
			overlap:  overlapShare * relative(m.overlap, top.overlap),
			text:     textShare * relative(m.text, top.text),
		}
		m.score = m.sameLine + m.cover + m.title + m.overlap + m.text
		if m.literal && len(q.words) == 1 {
			m.score += spellingShare
		} else if m.literal {
			m.score += literalShare
		}
		if m.doc.row.Minor() {
			m.score *= minorFactor
		}
	}
	slices.SortFunc(matches, func(a, b *match) int { return cmp.Or(cmp.Compare(b.score, a.score), byContent(a, b)) })
}

func byContent(a, b *match) int {
	return cmp.Or(strings.Compare(a.doc.ID, b.doc.ID), strings.Compare(a.doc.Text, b.doc.Text))
}

// weighSameLines sets each match's sameLine. A query line that many documents quote is
// boilerplate, and counts for less.
func (q *query) weighSameLines(matches []*match) {
	// In a fixed order, so that the sums are the same to the last bit whatever the order of import.
	slices.SortFunc(matches, byContent)
	sums, tops := make([]float64, len(q.lines)), make([]float64, len(q.lines))
	for _, m := range matches {
		slices.SortFunc(m.same, func(a, b pairing) int {
			return cmp.Or(cmp.Compare(a.queryLine, b.queryLine), cmp.Compare(b.same, a.same))
		})
		m.same = slices.CompactFunc(m.same, func(a, b pairing) bool { return a.queryLine == b.queryLine })
		for _, p := range m.same {
			sums[p.queryLine] += p.same
			tops[p.queryLine] = max(tops[p.queryLine], p.same)
		}
	}
	for _, m := range matches {
		for _, p := range m.same {
			m.sameLine = max(m.sameLine, p.same*math.Sqrt(tops[p.queryLine]/sums[p.queryLine]))
		}
	}
}
