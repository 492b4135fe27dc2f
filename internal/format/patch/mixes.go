package patch

import "slices"

// The lines that stand for a file's two ends. No key of a real line has a line end in front.
const (
	fileStart = "\nstart"
	fileEnd   = "\nend"
)

// mixes is a graph of lines whose paths are all the files that an update could leave: each
// change kept or lost, in any combination.
type mixes struct {
	nodes  []node
	places map[string][]int
}

type node struct {
	key string
	// addedBy is the stretch that adds this line, or -1.
	addedBy int
	next    []edge
}

type edge struct {
	to int
	// skips is the stretch whose deletion joins the two lines, or -1.
	skips int
}

func newMixes(l layout, match Match) *mixes {
	m := &mixes{places: map[string][]int{}}
	type tail struct{ node, skips int }
	chain := func(tails []tail, keys []string, addedBy int) []tail {
		for _, key := range keys {
			at := len(m.nodes)
			for _, t := range tails {
				m.nodes[t.node].next = append(m.nodes[t.node].next, edge{at, t.skips})
			}
			m.nodes, m.places[key] = append(m.nodes, node{key: key, addedBy: addedBy}), append(m.places[key], at)
			tails = []tail{{at, -1}}
		}
		return tails
	}
	tails := chain(nil, []string{fileStart}, -1)
	for i, s := range l.stretches {
		if s.hunk == 0 {
			tails = chain(tails, match.keys(s.after), -1)
			continue
		}
		kept := slices.Clone(chain(tails, match.keys(s.after), i))
		if len(s.after) == 0 {
			for k := range kept {
				kept[k].skips = i
			}
		}
		tails = slices.Concat(kept, chain(tails, match.keys(s.before), -1))
	}
	chain(tails, []string{fileEnd}, -1)
	return m
}

// occursWithout reports whether keys stand in a row in any mix that has lost the given stretch.
func (m *mixes) occursWithout(keys []string, lost int) bool {
	reached := slices.DeleteFunc(slices.Clone(m.places[keys[0]]), func(at int) bool { return m.nodes[at].addedBy == lost })
	for i, key := range keys[1:] {
		if keys[i] == fileStart || key == fileEnd {
			// Blank lines at a file's ends do not count, unless the match is exact, whose keys are never empty.
			for blanks := m.step(reached, "", lost); len(blanks) > 0; blanks = m.step(blanks, "", lost) {
				reached = append(reached, blanks...)
			}
		}
		reached = m.step(reached, key, lost)
		if len(reached) == 0 {
			return false
		}
	}
	return len(reached) > 0
}

func (m *mixes) step(from []int, key string, lost int) []int {
	var reached []int
	for _, at := range from {
		for _, e := range m.nodes[at].next {
			if next := m.nodes[e.to]; next.key == key && next.addedBy != lost && e.skips != lost {
				reached = append(reached, e.to)
			}
		}
	}
	slices.Sort(reached)
	return slices.Compact(reached)
}
