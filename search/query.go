package search

import (
	"math"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/index"
	"fieldnotes/internal/terms"
)

// query is an analysed query text.
type query struct {
	analyzer *terms.Analyzer
	// terms is indexed by terms.ID: the query is the first text that the analyzer meets.
	terms []term
	lines []queryLine
	// pairs maps two terms that are neighbours in the query to the lines where they are.
	pairs map[pair][]int32
	// variants maps a term of the index to the query's terms that it stands in for.
	variants map[terms.ID][]variant
	// words are the words of a short query, in order; nil for a long one.
	words   []terms.Token
	literal literal
	phrase  bool

	docs, averageLength float64
}

type pair [2]terms.ID

// term is one of the query's terms.
type term struct {
	text string
	docs int
	// factor is what the term's shape and place say of its worth, and idf what the store says.
	factor, idf float64
	count       int
	lines       []int32
	// telling is false for a term that cannot make a hit by itself: "the", a time, a digit.
	telling  bool
	volatile bool
	variants []variant
}

func (t *term) weight() float64 { return t.factor * t.idf }

// variant is a term of the index that counts, for less, as one of the query's.
type variant struct {
	of       terms.ID
	text     string
	docs     int
	strength float64
	typo     bool
}

type queryLine struct {
	text  string
	terms []terms.ID
	pairs []pair
	// weight and pairWeight are what a perfect match of the line would score.
	weight, pairWeight float64
}

// A query of one line and up to shortWords words was probably typed, not pasted.
const shortWords = 5

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func parse(text string, totals index.Totals) *query {
	q := &query{analyzer: terms.New(), pairs: map[pair][]int32{}, variants: map[terms.ID][]variant{}}
	q.docs = float64(totals.Docs)
	q.averageLength = max(1, float64(totals.Words)/max(1, q.docs))
	text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
	if inner, ok := unwrap(text); ok {
		text, q.phrase = inner, true
	}
	q.literal = newLiteral(text, q.phrase)
	seen := map[string]bool{}
	var tokens []terms.Token
	for line := range terms.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		if line.Raw {
			continue
		}
		tokens = q.analyzer.Tokens(tokens[:0], line.Text)
		q.addLine(line.Text, tokens, seen)
		if len(q.lines) == 1 && len(tokens) <= shortWords && !strings.Contains(text, "\n") {
			q.words = append(q.words[:0], tokens...)
		}
	}
	return q
}

func unwrap(text string) (inner string, ok bool) {
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		rest, opened := strings.CutPrefix(text, quotes[0])
		inner, closed := strings.CutSuffix(rest, quotes[1])
		if opened && closed && !strings.Contains(inner, quotes[1]) && !isBlank(inner) {
			return strings.TrimSpace(inner), true
		}
	}
	return "", false
}

// addLine adds a line, unless an earlier one differs from it only in its numbers: a message
// that a log repeats a hundred times says no more than it did once.
func (q *query) addLine(text string, tokens []terms.Token, seen map[string]bool) {
	for len(q.terms) < q.analyzer.Len() {
		q.terms = append(q.terms, term{text: q.analyzer.Term(terms.ID(len(q.terms))), volatile: true})
	}
	volatile := terms.Volatile(nil, text, tokens)
	var shape strings.Builder
	for i, token := range tokens {
		if !volatile[i] {
			shape.WriteString(token.Text + " ")
		}
	}
	if len(tokens) == 0 || seen[shape.String()] {
		return
	}
	seen[shape.String()] = true
	number := int32(len(q.lines))
	line := queryLine{text: text}
	add := func(id terms.ID, factor float64, telling, volatile bool) {
		t := &q.terms[id]
		t.count++
		t.factor, t.telling, t.volatile = max(t.factor, factor), t.telling || (telling && !terms.IsCommon(t.text)), t.volatile && volatile
		if len(t.lines) == 0 || t.lines[len(t.lines)-1] != number {
			t.lines, line.terms = append(t.lines, number), append(line.terms, id)
		}
	}
	for i, token := range tokens {
		factor := factorOf(token, volatile[i])
		add(token.Term, factor, !volatile[i] && isTelling(text, token), volatile[i])
		for _, part := range token.Parts {
			add(part, partFactor*factor, !volatile[i], volatile[i])
		}
	}
	for p := range pairsOf(tokens, volatile) {
		if lines := q.pairs[p]; len(lines) == 0 || lines[len(lines)-1] != number {
			q.pairs[p], line.pairs = append(lines, number), append(line.pairs, p)
		}
	}
	q.lines = append(q.lines, line)
}

// isTelling is false for a single letter or digit, and for a number that is part of a longer
// one: a note with some "10" in it is no answer to "10.0.0.7".
func isTelling(line string, token terms.Token) bool {
	if token.Shape == terms.Number {
		before, after := strings.TrimSuffix(line[:token.Start], "."), strings.TrimPrefix(line[token.End:], ".")
		if strings.TrimRight(before, "0123456789") != before || strings.TrimLeft(after, "0123456789") != after {
			return false
		}
	}
	return token.Shape == terms.Char || utf8.RuneCountInString(token.Text) > 1
}

// pairsOf yields the neighbouring words of a line. Numbers do not part them, and a camelCase
// name counts as its words.
func pairsOf(tokens []terms.Token, volatile []bool) func(yield func(pair) bool) {
	return func(yield func(pair) bool) {
		last := terms.ID(-1)
		for i, token := range tokens {
			if volatile[i] || token.Shape == terms.Number || token.Shape == terms.Hex || token.Shape == terms.Pair {
				continue
			}
			words := token.Parts
			if len(words) == 0 {
				words = []terms.ID{token.Term}
			}
			for _, id := range words {
				if last >= 0 && !yield(pair{last, id}) {
					return
				}
				last = id
			}
		}
	}
}

// idf is a term's rarity. The store is padded with imagined notes that hold only function words,
// so that a store of one note still tells "spool" from "the".
func (q *query) idf(term string, docs int) float64 {
	holding := float64(max(docs, 1))
	if terms.IsCommon(term) {
		holding = max(holding+imaginedDocs, commonShare*(q.docs+imaginedDocs))
	}
	return math.Log(1 + (q.docs+imaginedDocs-holding+0.5)/(holding+0.5))
}

// weigh completes the query once the terms' counts are known.
func (q *query) weigh() {
	for i := range q.terms {
		t := &q.terms[i]
		docs := t.docs
		for _, v := range t.variants {
			if t.docs == 0 {
				docs = max(docs, v.docs)
			}
		}
		t.idf = q.idf(t.text, docs)
	}
	for i := range q.lines {
		line := &q.lines[i]
		for _, id := range line.terms {
			if t := &q.terms[id]; !t.volatile {
				line.weight += t.weight()
			}
		}
		for _, p := range line.pairs {
			line.pairWeight += q.pairWeight(p)
		}
	}
}

func (q *query) pairWeight(p pair) float64 {
	return (q.terms[p[0]].weight() + q.terms[p[1]].weight()) / 2
}
