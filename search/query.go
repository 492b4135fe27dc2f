package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/index"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// query is an analysed query text.
type query struct {
	output   *output.Output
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
	// failure holds the lines that name the failure, and alarm how much the best looks like one.
	failure []string
	alarm   float64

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
	// lines are the query's lines that have it, and paired those that it helps to pair with a document's.
	lines, paired []int32
	// inFailure says that a line which may name the failure has it.
	inFailure bool
	// telling is false for a term that cannot make a hit by itself: "the", a time, a digit.
	telling  bool
	volatile bool
	implied  bool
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
	// sequel is the line that this one announces with a colon at its end, if any.
	text, sequel string
	terms        []terms.ID
	// profile is nil until it is needed.
	profile profile
	// weight sums its terms' weights. failure, from 0 to 1, says how far it names the failure.
	weight, failure float64
	// implied marks a line that the query does not have: other words for something that it says.
	implied bool
}

// A query of one line and up to shortWords words was probably typed, not pasted.
const shortWords = 5

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func parse(asked *output.Output, totals index.Totals) *query {
	q := &query{analyzer: terms.New()}
	q.docs = float64(totals.Docs)
	q.averageLength = float64(totals.Words+typicalLength) / float64(totals.Notes+1)
	text := strings.TrimSpace(strings.ToValidUTF8(asked.Text, "\uFFFD"))
	if inner, ok := unwrap(text); ok {
		text, asked, q.phrase = inner, output.Read(inner), true
	}
	q.literal, q.output, q.alarm = newLiteral(text, q.phrase), asked, asked.Alarm()
	q.failure = []string{}
	if !isTyped(text) {
		q.failure = asked.Errors()
	}
	seen := map[string]int{}
	var tokens []terms.Token
	for _, written := range asked.Lines {
		for line := range terms.Lines(strings.ToValidUTF8(written.Written, "\uFFFD")) {
			if line.Raw {
				continue
			}
			tokens = q.analyzer.Tokens(tokens[:0], line.Text)
			if len(q.lines) == 0 && len(tokens) <= shortWords && len(asked.Lines) == 1 {
				q.words = slices.Clone(tokens)
			}
			q.addLine(queryLine{text: line.Text, sequel: asked.SequelAt(written.Index), failure: written.Weight}, tokens, seen)
		}
	}
	for _, line := range q.lines {
		if line.failure < leastImplying || q.phrase {
			continue
		}
		for _, other := range terms.Equivalents(line.text) {
			q.addLine(queryLine{text: other, implied: true}, q.analyzer.Tokens(tokens[:0], other), seen)
		}
	}
	return q
}

// isTyped recognises a few words, which are no output. A program would have put a colon among them.
func isTyped(text string) bool {
	return !strings.Contains(text, "\n") && !strings.Contains(text, ": ") && len(strings.Fields(text)) <= shortWords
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
func (q *query) addLine(line queryLine, tokens []terms.Token, seen map[string]int) {
	for len(q.terms) < q.analyzer.Len() {
		q.terms = append(q.terms, term{text: q.analyzer.Term(terms.ID(len(q.terms))), volatile: true})
	}
	volatile := output.Volatile(nil, line.text, tokens)
	var shape strings.Builder
	for i, token := range tokens {
		if !volatile[i] {
			shape.WriteString(token.Text + " ")
		}
	}
	if first, repeated := seen[shape.String()]; repeated {
		q.lines[first].failure = max(q.lines[first].failure, line.failure)
		return
	} else if len(tokens) == 0 {
		return
	}
	seen[shape.String()] = len(q.lines)
	number := int32(len(q.lines))
	add := func(id terms.ID, factor float64, telling, volatile bool) {
		t := &q.terms[id]
		t.count++
		t.implied = line.implied && (t.implied || t.count == 1)
		t.factor, t.volatile = max(t.factor, factor), t.volatile && volatile
		t.telling = t.telling || telling && q.analyzer.Commonness(id) != terms.Function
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
		} else if line.implied {
			factor = impliedFactor
		}
		add(token.Term, factor, !masked && (token.Shape == terms.Char || utf8.RuneCountInString(token.Text) > 1), masked)
		for _, part := range token.Parts {
			add(part, partFactor*factor, !masked, masked)
		}
	}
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
		isAside := func(number int32) bool { return q.lines[number].failure < leastFailure }
		t.paired = slices.DeleteFunc(slices.Clone(t.lines), isAside)
		if t.inFailure = len(t.paired) > 0; len(t.lines) <= commonLines {
			t.paired = t.lines
		}
		if !t.implied {
			q.weight += t.weight()
		}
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
