package search

import "math"

// The first hit is confident when it resembles the query and no other hit comes near. The
// weights are a logistic fit, rounded; the bar trades coverage for precision.
const (
	resemblanceWeight = 7.9
	coveredWeight     = 2.7
	confidenceBar     = 3.55
)

// judgement says whether the first hit can be relied on, and why.
type judgement struct {
	confident         bool
	resemblance, lead float64
}

func judge(ranked []*match) judgement {
	if len(ranked) == 0 {
		return judgement{}
	}
	first := ranked[0]
	j := judgement{lead: 1}
	if len(ranked) > 1 {
		j.lead = 1 - ranked[1].score/first.score
	}
	// Sibling messages differ in a single word, so only lines that differ in none are sure.
	verbatim := first.best.verbatim()
	if j.resemblance = first.lineCovered / 2; verbatim {
		j.resemblance += 0.5
	}
	// "error: exit status 1" is the same line in a thousand faults.
	telling := first.best.specific > 1 || (first.best.specific == 1 && verbatim && first.covered > 0.3)
	j.confident = telling && !first.typo && !first.best.otherFault &&
		resemblanceWeight*j.resemblance*math.Sqrt(j.lead)+coveredWeight*first.covered >= confidenceBar
	return j
}
