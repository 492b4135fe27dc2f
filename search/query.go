package search

import (
	"slices"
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
	// variants lists, by a term of the index, the query's terms that it stands in for.
	variants [][]variant
	// words are the words of a short query, in order; nil for a long one.
	words   []terms.Token
	literal literal
	phrase  bool

	// weight sums the terms' weights.
	weight float64
	// docs and averageLength describe the store.
	docs, averageLength float64
}

// term is one of the query's terms.
type term struct {
	text string
	docs int
	// factor is what the term's shape and place say of its worth, and rarity what the store says.
	factor, rarity float64
	count          int
	lines          []int32
	// telling is false for a term that cannot make a hit by itself: "the", a time, a digit.
	telling  bool
	volatile bool
	variants []variant
}

func (t *term) weight() float64 { return t.factor * t.rarity }

// variant is a term of the index that counts, for less, as one of the query's.
type variant struct {
	of       terms.ID
	text     string
	docs     int
	strength float64
	typo     bool
}

type queryLine struct {
	text    string
	terms   []terms.ID
	profile profile
	frame   bool
	weight  float64
}

// A query of one line and up to shortWords words was probably typed, not pasted.
const shortWords = 5

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func parse(text string, totals index.Totals) *query {
	q := &query{analyzer: terms.New()}
	q.docs = float64(totals.Docs)
	q.averageLength = float64(totals.Words+typicalLength) / float64(totals.Notes+1)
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
		if len(q.lines) == 0 && len(tokens) <= shortWords && !strings.Contains(text, "\n") {
			q.words = slices.Clone(tokens)
		}
		q.addLine(line.Text, tokens, seen)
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
	line := queryLine{text: text, frame: isFrame(text)}
	add := func(id terms.ID, factor float64, telling, volatile bool) {
		t := &q.terms[id]
		t.count++
		t.factor, t.telling, t.volatile = max(t.factor, factor), t.telling || (telling && q.analyzer.Commonness(id) != terms.Function), t.volatile && volatile
		if len(t.lines) == 0 || t.lines[len(t.lines)-1] != number {
			t.lines, line.terms = append(t.lines, number), append(line.terms, id)
		}
	}
	for i, token := range tokens {
		// Someone who types an address or an id means it.
		masked := volatile[i] && (q.words == nil || len(token.Text) <= len("65535"))
		factor := 1.0
		if masked {
			factor = volatileFactor
		}
		add(token.Term, factor, !masked && (token.Shape == terms.Char || utf8.RuneCountInString(token.Text) > 1), masked)
		for _, part := range token.Parts {
			add(part, partFactor*factor, !masked, masked)
		}
	}
	line.profile = newProfile(nil, q.analyzer, text, tokens, volatile)
	q.lines = append(q.lines, line)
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
		t.rarity = rarity(q.analyzer.Commonness(terms.ID(i)), float64(docs), q.docs)
		q.weight += t.weight()
	}
	for i := range q.lines {
		line := &q.lines[i]
		for _, id := range line.terms {
			line.weight += q.terms[id].weight()
		}
	}
}

// asks reports whether id is one of the query's terms.
func (q *query) asks(id terms.ID) bool { return int(id) < len(q.terms) && q.terms[id].count > 0 }
