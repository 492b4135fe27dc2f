package search

// judgement says whether the first hit can be relied on, and why.
type judgement struct {
	confident         bool
	resemblance, lead float64
}

func (q *query) judge(ranked []*match) judgement {
	if len(ranked) == 0 || len(q.lines) == 0 {
		return judgement{}
	}
	first := ranked[0]
	j := judgement{lead: 1}
	if line := q.lines[first.best.queryLine]; line.weight > 0 {
		j.resemblance = min(1, first.best.words/line.weight)
	}
	if len(ranked) > 1 && first.score > 0 {
		j.lead = 1 - ranked[1].score/first.score
	}
	j.confident = !first.typo && first.best.words > 8 && j.resemblance > 0.6 && j.lead > 0.1
	return j
}
