package search

import (
	"cmp"
	"slices"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// profile is a line as a sorted set of its words and of its pairs of neighbouring words, less
// what is volatile. Two profiles tell whether two lines are the same message.
type profile []shingle

// shingle is a word, if first is noWord, or a pair.
type shingle struct {
	first, second terms.ID
	// size is what the shingle adds to a likeness if both lines have it, and cost what it takes
	// away if one does. Rarity has no part here: the word that differs is often a common one.
	size, cost float32
	namesFault bool
}

const noWord terms.ID = -1

func (f shingle) key() int64 { return int64(f.first)<<32 | int64(f.second) }

// newProfile reuses the space of p.
func newProfile(p profile, a *terms.Analyzer, tokens []terms.Token, roles []output.Role) profile {
	p = p[:0]
	last := shingle{second: noWord}
	for i, token := range tokens {
		if roles[i] == output.Passing {
			continue
		}
		word := func(id terms.ID, shape terms.Shape, paired bool) {
			f := shingle{first: noWord, second: id, size: sizeOf(a.Commonness(id), shape), cost: 1}
			switch roles[i] {
			case output.Value:
				f.cost = valueCost
			case output.Qualifier:
				f.size *= qualifierSize
			case output.FaultName:
				f.size, f.namesFault = 1, true
			}
			p = append(p, f)
			if !paired {
				return
			}
			if last.second != noWord {
				p = append(p, shingle{first: last.second, second: id, size: (last.size + f.size) / 2, cost: min(last.cost, f.cost)})
			}
			last = f
		}
		// Numbers do not part two words, and a camelCase name pairs as its words.
		word(token.Term, token.Shape, len(token.Parts) == 0 && token.Shape != terms.Number && token.Shape != terms.Hex && token.Shape != terms.Pair)
		for _, part := range token.Parts {
			word(part, terms.Letters, true)
		}
	}
	slices.SortFunc(p, func(a, b shingle) int {
		// Of a word's several uses, the weightiest comes first and is kept.
		switch {
		case a.key() != b.key():
			return cmp.Compare(a.key(), b.key())
		case a.namesFault && !b.namesFault:
			return -1
		case b.namesFault && !a.namesFault:
			return 1
		}
		return cmp.Or(cmp.Compare(b.cost, a.cost), cmp.Compare(b.size, a.size))
	})
	return slices.CompactFunc(p, func(a, b shingle) bool { return a.key() == b.key() })
}

func sizeOf(commonness terms.Commonness, shape terms.Shape) float32 {
	switch {
	case shape == terms.Number, shape == terms.Hex:
		return 0.05
	case shape == terms.Mixed:
		return 0.2
	case shape == terms.Char, shape == terms.Pair, commonness == terms.Function:
		return 0.5
	}
	return 1
}

// likeness is how two lines compare.
type likeness struct {
	// alike runs from 0 to 1, where the lines differ only in what is volatile.
	alike float64
	// pairs is the weight of the pairs that they share.
	pairs float64
	// specific counts the shared words that are neither routine nor numbers.
	specific int
	// strange counts the query line's plain words that the other lacks, and absent the reverse.
	strange, absent int
	// otherFault says that each line names a fault that the other does not.
	otherFault bool
}

// verbatim reports whether the lines differ in no plain word.
func (l likeness) verbatim() bool { return l.alike > 0 && l.strange == 0 && l.absent == 0 }

func (q *query) compare(asked, noted profile) likeness {
	var l likeness
	var shared, extra, missing float32
	var askedFault, notedFault bool
	lacking := func(f shingle, cost *float32, words *int) {
		if *cost += f.size * f.cost; f.first == noWord && f.size*f.cost == 1 {
			*words++
		}
	}
	for len(asked) > 0 || len(noted) > 0 {
		switch {
		case len(noted) == 0 || (len(asked) > 0 && asked[0].key() < noted[0].key()):
			lacking(asked[0], &extra, &l.strange)
			askedFault, asked = askedFault || asked[0].namesFault, asked[1:]
		case len(asked) == 0 || asked[0].key() > noted[0].key():
			lacking(noted[0], &missing, &l.absent)
			notedFault, noted = notedFault || noted[0].namesFault, noted[1:]
		default:
			f := asked[0]
			shared += f.size
			if f.namesFault != noted[0].namesFault { // the other line has the word, but not as its fault
				askedFault, notedFault = askedFault || f.namesFault, notedFault || noted[0].namesFault
			}
			if t := &q.terms[f.second]; f.first != noWord {
				l.pairs += (q.terms[f.first].weight() + t.weight()) / 2
			} else if t.telling && f.size > 0.1 && q.analyzer.Commonness(f.second) == terms.Specific {
				l.specific++
			}
			asked, noted = asked[1:], noted[1:]
		}
	}
	l.otherFault = askedFault && notedFault
	l.alike = float64(2 * shared / (2*shared + extra + missingCost*missing + 0.1))
	return l
}
