package labelled

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Tally sums up the answers to some queries.
type Tally struct {
	Queries, Answerable, First, Confident, Right int
	reciprocal                                   float64
}

// Add counts one answer, and returns the rank of its first relevant hit, or 0.
func (t *Tally) Add(q Query, ids []string, confident bool) int {
	rank := 1 + slices.IndexFunc(ids[:min(len(ids), 10)], func(id string) bool { return slices.Contains(q.Relevant, id) })
	for counter, counts := range map[*int]bool{
		&t.Queries: true, &t.Answerable: len(q.Relevant) > 0, &t.First: rank == 1,
		&t.Confident: confident, &t.Right: confident && rank == 1,
	} {
		if counts {
			*counter++
		}
	}
	if rank > 0 {
		t.reciprocal += 1 / float64(rank)
	}
	return rank
}

// MRR is the mean reciprocal rank, within ten hits, of the queries that have a note.
func (t *Tally) MRR() float64 { return t.reciprocal / float64(max(1, t.Answerable)) }

// Precision is the share of the confident answers that are right.
func (t *Tally) Precision() float64 { return float64(t.Right) / float64(max(1, t.Confident)) }

// Coverage is the share of the queries with a note that get it with confidence.
func (t *Tally) Coverage() float64 { return float64(t.Right) / float64(max(1, t.Answerable)) }

func (t *Tally) String() string {
	return fmt.Sprintf("first %.3f, MRR@10 %.3f; confident %3d of %4d, right %3d (%.1f%%), covering %.1f%%",
		float64(t.First)/float64(max(1, t.Answerable)), t.MRR(),
		t.Confident, t.Queries, t.Right, 100*t.Precision(), 100*t.Coverage())
}

// pools names the sets whose answers are also summed up together.
var pools = map[string]string{
	"logs": "pooled lines", "dups": "pooled lines", "dups-raw": "pooled lines", "small": "pooled lines",
	"tools": "pooled outputs", "tools-line": "pooled outputs", "builds": "pooled outputs",
}

// Report holds a Tally for each set and pool.
type Report map[string]*Tally

// Add is Tally.Add, for a set and its pool.
func (r Report) Add(set string, q Query, ids []string, confident bool) (rank int) {
	for name := set; name != ""; name = pools[name] {
		if r[name] == nil {
			r[name] = &Tally{}
		}
		rank = r[name].Add(q, ids, confident)
	}
	return rank
}

func (r Report) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintf(&text, "%-15s %s\n", name, r[name])
	}
	return text.String()
}
