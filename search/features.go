package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"fieldnotes/internal/text/terms"
)

// feature is a kind of evidence that a document answers the query.
type feature int

const (
	sameFailure      feature = iota // a line that names the query's failure names the document's
	sameLine                        // any line of the query is a line of the document
	quotationCovered                // the query has all of the failure that the document quotes
	failureCovered                  // the document has the words of the query's failure
	linesCovered                    // the document has the words of some lines of the query
	titleCovered                    // the query has the words of the title
	overlap                         // much of one query line stands in one of the document's
	featureCount
)

// evidence holds each feature's value, from 0 to 1.
type evidence [featureCount]float64

// match is a candidate that has been read.
type match struct {
	doc      *document
	evidence evidence
	// bonus is for holding the query as written.
	bonus         float64
	literal, typo bool
	// isHit is false if it has only stray words of another way to say the query.
	isHit bool
	found []terms.ID
	// same lists the pairings that may be the same message, and blocks is set if there are any.
	same   []pairing
	blocks quotations
	// best is the worthiest pairing, and shown that among the lines which make a good snippet.
	best, shown pairing
	// lineCovered is the largest share of one query line that the document has, anywhere in it,
	// and covered its share of the whole query.
	lineCovered, covered float64
	score                float64
}

// relate completes the features that depend on the other candidates.
func (q *query) relate(matches []*match) {
	// In a fixed order, so that the sums are the same to the last bit whatever the order of import.
	slices.SortFunc(matches, byContent)
	q.weighSameLines(matches)
	for _, f := range []feature{failureCovered, linesCovered, overlap} {
		top := math.SmallestNonzeroFloat64
		for _, m := range matches {
			top = max(top, m.evidence[f])
		}
		for _, m := range matches {
			m.evidence[f] /= top
		}
	}
	for _, m := range matches {
		if m.literal && len(q.words) == 1 {
			m.bonus = spellingShare
		} else if m.literal {
			m.bonus = literalShare
		}
	}
}

// weighSameLines sets sameLine and sameFailure. A query line that many documents quote is
// boilerplate, and counts for less.
func (q *query) weighSameLines(matches []*match) {
	sums, tops := make([]float64, len(q.lines)), make([]float64, len(q.lines))
	for _, m := range matches {
		for _, p := range m.same {
			sums[p.queryLine] += p.same
			tops[p.queryLine] = max(tops[p.queryLine], p.same)
		}
	}
	for _, m := range matches {
		for _, p := range m.same {
			same := p.same * math.Sqrt(tops[p.queryLine]/sums[p.queryLine])
			m.evidence[sameLine] = max(m.evidence[sameLine], same*max(asideFactor, math.Sqrt(p.noted)))
			m.evidence[sameFailure] = max(m.evidence[sameFailure], same*p.stake())
		}
	}
}

// order scores the matches and sorts them, best first.
func (model *model) order(matches []*match) {
	for _, m := range matches {
		m.score = m.bonus + dot(model.shares[:], m.evidence[:])
		if m.doc.row.Minor() {
			m.score *= minorFactor
		}
	}
	slices.SortFunc(matches, func(a, b *match) int { return cmp.Or(cmp.Compare(b.score, a.score), byContent(a, b)) })
}

func byContent(a, b *match) int {
	return cmp.Or(
		strings.Compare(a.doc.Store, b.doc.Store), // "project" before "user"
		strings.Compare(a.doc.ID, b.doc.ID), strings.Compare(a.doc.Text, b.doc.Text),
	)
}

func dot(weights, values []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * values[i]
	}
	return sum
}
