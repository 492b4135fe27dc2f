package search

import (
	"cmp"
	"slices"
	"strings"

	"fieldnotes/internal/terms"
)

// profile is a line as a sorted set of its words and of its pairs of neighbouring words, less
// what is volatile. Two profiles tell whether two lines are the same message.
type profile []feature

// feature is a word, if first is noWord, or a pair.
type feature struct {
	first, second terms.ID
	// size is what the feature adds to a likeness if both lines have it, and cost what it takes
	// away if one does. Rarity has no part here: the word that differs is often a common one.
	size, cost float32
}

const noWord terms.ID = -1

func (f feature) key() int64 { return int64(f.first)<<32 | int64(f.second) }

// newProfile reuses the space of p.
func newProfile(p profile, a *terms.Analyzer, line string, tokens []terms.Token, volatile []bool) profile {
	p = p[:0]
	last := feature{second: noWord}
	values := valueFinder{line: line}
	for i, token := range tokens {
		if volatile[i] {
			continue
		}
		cost := float32(1)
		if values.holds(token) {
			cost = valueCost
		}
		word := func(id terms.ID, shape terms.Shape, paired bool) {
			f := feature{first: noWord, second: id, size: sizeOf(a.Commonness(id), shape), cost: cost}
			p = append(p, f)
			if !paired {
				return
			}
			if last.second != noWord {
				p = append(p, feature{last.second, id, (last.size + f.size) / 2, min(last.cost, cost)})
			}
			last = f
		}
		// Numbers do not part two words, and a camelCase name pairs as its words.
		word(token.Term, token.Shape, len(token.Parts) == 0 && token.Shape != terms.Number && token.Shape != terms.Hex && token.Shape != terms.Pair)
		for _, part := range token.Parts {
			word(part, terms.Letters, true)
		}
	}
	slices.SortFunc(p, func(a, b feature) int {
		if a.key() == b.key() {
			return cmp.Compare(b.cost, a.cost)
		}
		return cmp.Compare(a.key(), b.key())
	})
	return slices.CompactFunc(p, func(a, b feature) bool { return a.key() == b.key() })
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

// valueFinder tells which tokens of a line are values: after "=", within a path, or in quotes.
// It must be asked about them in order.
type valueFinder struct {
	line            string
	at, fieldEnd    int
	assigned, path  bool
	quoted, message bool
}

func (v *valueFinder) holds(token terms.Token) bool {
	for ; v.at <= int(token.Start); v.at++ {
		if v.at >= v.fieldEnd {
			v.fieldEnd = len(v.line)
			if end := strings.IndexAny(v.line[v.at:], " ,;\t"); end >= 0 {
				v.fieldEnd = v.at + end + 1
			}
			v.assigned, v.path = false, strings.ContainsAny(v.line[v.at:v.fieldEnd], `/\`)
		}
		switch v.line[v.at] {
		case '=':
			v.assigned = true
		case '"':
			// Quoted text of several words is a message, as in msg="disk is full".
			text, _, _ := strings.Cut(v.line[v.at+1:], `"`)
			v.quoted = !v.quoted
			v.message = v.quoted && strings.Count(text, " ") > 1
		}
	}
	return v.path || (!v.message && (v.assigned || v.quoted))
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
}

func (q *query) compare(asked, noted profile) likeness {
	var l likeness
	var shared, extra, missing float32
	lacking := func(f feature, cost *float32, words *int) {
		if *cost += f.size * f.cost; f.first == noWord && f.size*f.cost == 1 {
			*words++
		}
	}
	for len(asked) > 0 || len(noted) > 0 {
		switch {
		case len(noted) == 0 || (len(asked) > 0 && asked[0].key() < noted[0].key()):
			lacking(asked[0], &extra, &l.strange)
			asked = asked[1:]
		case len(asked) == 0 || asked[0].key() > noted[0].key():
			lacking(noted[0], &missing, &l.absent)
			noted = noted[1:]
		default:
			f := asked[0]
			shared += f.size
			if t := &q.terms[f.second]; f.first != noWord {
				l.pairs += (q.terms[f.first].weight() + t.weight()) / 2
			} else if t.telling && f.size > 0.1 && q.analyzer.Commonness(f.second) == terms.Specific {
				l.specific++
			}
			asked, noted = asked[1:], noted[1:]
		}
	}
	l.alike = float64(2 * shared / (2*shared + extra + missingCost*missing + 0.1))
	return l
}

// isFrame recognises a line of a Java, JavaScript or Python stack trace. Unrelated faults share
// most of theirs.
func isFrame(line string) bool {
	line = strings.TrimSpace(line)
	if _, rest, found := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " at "); found {
		callee, _, called := strings.Cut(rest, "(")
		return called && strings.Contains(callee, ".") && !strings.Contains(strings.TrimSpace(callee), " ")
	}
	return strings.HasPrefix(line, `File "`) && strings.Contains(line, `", line `)
}
