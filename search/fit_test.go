//go:build fit

package search

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/index"
	"fieldnotes/internal/text/output"
)

// `make fit` runs this file. It is a test only because the features are private to the package.

var (
	data   = flag.String("data", "", "folders of labelled sets, with spaces between them")
	misses = flag.String("misses", "", "list the wrong answers of the sets with these names")
)

// example is a query with its candidates, which any model can rank without the index.
type example struct {
	labelled.Query
	set     string
	fold    int
	weight  float64
	query   *query
	matches []*match
}

const folds, tinyWeight = 4, 0.2

// groupOf names the program or project that a query comes from, as its id does: q-hdfs-e14-0.
// Where a set has only one, each query is its own.
func groupOf(set labelled.Set, q labelled.Query) string {
	program := func(q labelled.Query) string { return strings.Split(q.ID+"-", "-")[1] }
	if program(set.Queries[0]) == program(set.Queries[len(set.Queries)-1]) {
		return program(q) + strings.Split(q.ID+"--", "-")[2]
	}
	return program(q)
}

// isQuestions recognises the sets that are not about faults, and so say nothing of confidence.
func isQuestions(set string) bool { return strings.HasPrefix(set, "xquad") }

func examples(t *testing.T) (all []*example) {
	sets, err := labelled.Sets(strings.Fields(*data)...)
	must(t, err)
	groups := map[string]int{}
	var more []*example // a second sample of tiny stores, which has no weight in the fit
	for _, set := range sets {
		for i, e := range examplesOf(t, set) {
			group := groupOf(set, e.Query)
			if _, known := groups[group]; !known {
				groups[group] = len(groups)
			}
			e.fold, e.weight = groups[group]%folds, 10/math.Sqrt(float64(len(set.Queries)))
			all = append(all, e)
			step := 1 + len(set.Queries)/100
			if i%step > 1 || len(e.matches) == 0 || isQuestions(set.Name) {
				continue
			}
			tiny := examplesOf(t, tinySet(set, e, len(all)%4 < 2))[0]
			if tiny.fold = e.fold; i%step == 0 {
				tiny.weight = tinyWeight
				all = append(all, tiny)
			} else {
				tiny.set = "tiny-more"
				more = append(more, tiny)
			}
		}
	}
	return append(all, more...)
}

func examplesOf(t *testing.T, set labelled.Set) (all []*example) {
	ix, err := set.Index(t.Context())
	must(t, err)
	defer ix.Close()
	must(t, index.Read(t.Context(), ix, func(tx index.Tx) error {
		for _, q := range set.Queries {
			s, err := newSearcher(tx, Query{Output: output.Read(q.Text)})
			must(t, err)
			matches, _, err := s.shortlist(defaultLimit)
			must(t, err)
			all = append(all, &example{Query: q, set: set.Name, query: s.query, matches: matches})
		}
		return nil
	}))
	return all
}

// tinySet is a new user's store, in which any hit leads by far. It has the wrong note that is
// most like the query, and perhaps a right one.
func tinySet(set labelled.Set, e *example, answerable bool) labelled.Set {
	slices.SortStableFunc(e.matches, func(a, b *match) int { return cmp.Compare(b.lineCovered, a.lineCovered) })
	tiny, ids := labelled.Set{Name: "tiny", Queries: []labelled.Query{{ID: set.Name + e.ID, Text: e.Text}}}, []string{}
	if at := slices.IndexFunc(e.matches, func(m *match) bool { return !e.isRight(m) }); at >= 0 {
		ids = append(ids, e.matches[at].doc.ID)
	}
	if answerable && len(e.Relevant) > 0 {
		tiny.Queries[0].Relevant, ids = e.Relevant[:1], append(ids, e.Relevant[0])
	}
	for _, n := range set.Notes {
		if slices.Contains(ids, n.ID) {
			tiny.Notes = append(tiny.Notes, n)
		}
	}
	return tiny
}

func (e *example) isRight(m *match) bool { return slices.Contains(e.Relevant, m.doc.ID) }

// descend follows a gradient with Adam's steps.
func descend(weights []float64, steps int, rate float64, gradient func(slopes []float64)) {
	slopes, mean, square := make([]float64, len(weights)), make([]float64, len(weights)), make([]float64, len(weights))
	for range steps {
		clear(slopes)
		gradient(slopes)
		for i, slope := range slopes {
			mean[i], square[i] = 0.9*mean[i]+0.1*slope, 0.99*square[i]+0.01*slope*slope
			weights[i] -= rate * mean[i] / (math.Sqrt(square[i]) + 1e-6)
		}
	}
}

// fitShares makes the right notes likely, as a softmax of the scores has it. The loss is bounded,
// so that a query which no model could answer does not pull at the weights.
func fitShares(m *model, all []*example) {
	const temperature, hopeless = 1.0, 0.05
	m.shares = evidence{}
	descend(m.shares[:], 300, 0.2, func(slopes []float64) {
		for f := range m.shares {
			m.shares[f] = max(0, m.shares[f])
			slopes[f] = 0.002 * m.shares[f]
		}
		for _, e := range all {
			var anyOdds, rightOdds float64
			var anyMean, rightMean evidence
			for _, c := range e.matches {
				odds := math.Exp((c.bonus + dot(m.shares[:], c.evidence[:])) / temperature)
				right := e.isRight(c)
				if anyOdds += odds; right {
					rightOdds += odds
				}
				for f, value := range c.evidence {
					if anyMean[f] += odds * value; right {
						rightMean[f] += odds * value
					}
				}
			}
			for f := 0; f < len(slopes) && rightOdds > 0; f++ {
				chance := rightOdds / anyOdds
				slopes[f] += e.weight * chance / (chance + hopeless) * (anyMean[f]/anyOdds - rightMean[f]/rightOdds)
			}
		}
	})
	for f := range m.shares {
		m.shares[f] = max(0, m.shares[f])
	}
}

// fitSigns is a logistic fit of whether the first hit is right, where nothing rules that out.
func fitSigns(m *model, all []*example) {
	type row struct {
		signs         signs
		right, weight float64
	}
	var rows []row
	for _, e := range all {
		m.order(e.matches)
		if j := m.judge(e.query, e.matches); len(e.matches) > 0 && j.doubt == "" && !isQuestions(e.set) {
			r := row{signs: j.signs, weight: e.weight}
			if e.isRight(e.matches[0]) {
				r.right = 1
			}
			rows = append(rows, r)
		}
	}
	m.signs = signs{}
	descend(m.signs[:], 1000, 0.05, func(slopes []float64) {
		for s := always + 1; s < signCount; s++ {
			slopes[s] = 0.2 * m.signs[s]
		}
		for _, r := range rows {
			miss := 1/(1+math.Exp(-dot(m.signs[:], r.signs[:]))) - r.right
			for s, value := range r.signs {
				slopes[s] += r.weight * miss * value
			}
		}
	})
}

func fit(all []*example) *model {
	m := new(model)
	fitShares(m, all)
	fitSigns(m, all)
	return m
}

// report answers each example with the model that has not seen its fold.
func report(all []*example, models [folds]*model) {
	tallies := labelled.Report{}
	for _, e := range all {
		m := models[e.fold]
		m.order(e.matches)
		j, ids := m.judge(e.query, e.matches), []string{}
		for _, c := range e.matches {
			ids = append(ids, c.doc.ID)
		}
		rank := tallies.Add(e.set, e.Query, ids, j.confident)
		wrong := j.confident != (rank == 1) || rank != 1 && len(e.Relevant) > 0
		if wrong && len(ids) > 0 && slices.Contains(strings.Split(*misses, ","), e.set) {
			key := e.query.stanceOf(e.matches[0]).key
			fmt.Printf("%s %s: rank %d of %d, confident %t (%.1f) of %s; %s\n  %.2f %.200s\n  %.2f %.200s\n",
				e.set, e.ID, rank, len(e.Relevant), j.confident, dot(m.signs[:], j.signs[:]), ids[0], j.doubt,
				key.asked, e.query.lines[key.queryLine].text, key.noted, key.text)
		}
	}
	fmt.Printf("Each program or project, with weights fitted on the others\n%s", tallies)
}

func TestFit(t *testing.T) {
	all := examples(t)
	var others [folds]*model
	for fold := range folds {
		others[fold] = fit(slices.DeleteFunc(slices.Clone(all), func(e *example) bool { return e.fold == fold }))
	}
	report(all, others)
	m := fit(all)
	fmt.Printf("Fitted on all, for model.go\n  shares: %.1f\n  signs: %.1f\n", m.shares, m.signs)
}
