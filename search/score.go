package search

import (
	"math"
	"strings"

	"fieldnotes/internal/terms"
)

// zone is the part of a document that a line is in.
type zone uint8

const (
	inBody zone = iota
	inTitle
	inSummary
	inTags
	inHead // frontmatter and the id
	inAttached
)

func (z zone) weight() float64 {
	return [...]float64{inBody: 1, inTitle: titleWeight, inSummary: summaryWeight, inTags: tagWeight, inHead: headWeight, inAttached: 1}[z]
}

// docLine is a line of a document. index counts within the document's text.
type docLine struct {
	text  string
	index int
	zone  zone
}

// pairing is one line of a document against one line of the query.
type pairing struct {
	docLine
	likeness
	queryLine int32
	// overlap is the weight of the words and pairs that they share.
	overlap float64
	// same is the evidence, from 0 to 1, that they are the same message.
	same float64
}

func (p *pairing) worth() float64 { return p.overlap + 10*p.same }

// evidence is what speaks for a document, by kind; see the shares in weights.go.
type evidence struct {
	sameLine, cover, title, overlap, text float64
}

// match is a scored document.
type match struct {
	evidence
	doc     *document
	literal bool
	typo    bool
	found   []terms.ID
	// same lists the pairings that may be the same message.
	same []pairing
	// best is the worthiest pairing, and shown that among the lines which make a good snippet.
	best, shown pairing
	// lineCovered is the largest share of one query line that the document has, anywhere in it,
	// and covered its share of the whole query.
	lineCovered, covered float64
	score                float64
}

// scorer gathers the evidence for documents. Its slices are scratch space.
type scorer struct {
	*query
	tokens   []terms.Token
	volatile []bool
	profile  profile

	// By term: its frequency in the fields that length does not discount, and in those that it
	// does; the strength with which the current line has it.
	short, long, onLine []float64
	lineTerms           []terms.ID
	// By query line, with the lines that are in use.
	sums, weights []float64
	summed        []int32
	// effort is what pairing has cost for the current text.
	effort int
}

func newScorer(q *query) *scorer {
	byTerm := func() []float64 { return make([]float64, len(q.terms)) }
	byLine := func() []float64 { return make([]float64, len(q.lines)) }
	return &scorer{query: q, short: byTerm(), long: byTerm(), onLine: byTerm(), sums: byLine(), weights: byLine()}
}

func (s *scorer) score(doc *document, literal bool) *match {
	m := &match{doc: doc, literal: literal}
	length := s.read(m, doc.Text, inBody) + s.read(m, doc.Attached, inAttached)
	relative := float64(length) / s.averageLength
	if doc.IsNote() {
		s.read(m, doc.Summary, inSummary)
		s.read(m, doc.Title, inTitle)
		s.read(m, doc.Tags, inTags)
	} else {
		relative = max(relative, recordLength)
	}
	s.read(m, doc.ID, inHead)
	s.sumTerms(m, lengthNorm(relative))
	return m
}

// read goes through one of a document's texts, and returns its length in words.
func (s *scorer) read(m *match, text string, z zone) (length int) {
	s.effort = 0
	blockStart, blockLines, lastIndex := len(m.same), 0, 0
	// One line of a long quoted block says less of a note than a line that is quoted alone.
	endBlock := func() {
		for i := blockStart; i < len(m.same) && blockLines > 3; i++ {
			m.same[i].same *= math.Sqrt(3 / float64(blockLines))
		}
		blockStart, blockLines = len(m.same), 0
	}
	for line := range terms.Lines(text) {
		l := docLine{line.Text, line.Index, z}
		if z == inBody && line.Index < m.doc.HeadLines {
			l.zone = inHead
		}
		s.tokens = s.analyzer.Sift(s.tokens[:0], line.Text)
		if line.Index > lastIndex+1 || len(s.tokens) == 0 || strings.HasPrefix(line.Text, "##") {
			endBlock()
		}
		if lastIndex = line.Index; !line.Raw && len(s.tokens) > 0 {
			length, blockLines = length+len(s.tokens), blockLines+1
		}
		s.readLine(m, l, line.Raw)
	}
	endBlock()
	return length
}

func (s *scorer) readLine(m *match, line docLine, raw bool) {
	weight, frequencies := line.zone.weight(), s.long
	if line.zone == inTitle || line.zone == inTags {
		frequencies = s.short
	}
	if raw {
		weight *= headWeight
	}
	count := func(id terms.ID, strength float64) {
		if s.short[id] == 0 && s.long[id] == 0 {
			m.found = append(m.found, id)
		}
		frequencies[id] += weight * strength
		if s.onLine[id] == 0 {
			s.lineTerms = append(s.lineTerms, id)
		}
		s.onLine[id] = max(s.onLine[id], strength)
	}
	meet := func(id terms.ID) {
		if s.asks(id) {
			count(id, 1)
		}
		if int(id) < len(s.variants) {
			for _, v := range s.variants[id] {
				m.typo = m.typo || v.typo
				count(v.of, v.strength)
			}
		}
	}
	for _, token := range s.tokens {
		meet(token.Term)
		for _, part := range token.Parts {
			meet(part)
		}
	}
	if len(s.lineTerms) > 0 && !raw {
		s.pairLine(m, line)
	}
	if line.zone == inTitle && !raw && len(s.lineTerms) > 0 {
		s.tokens = s.analyzer.Tokens(s.tokens[:0], line.text)
		m.title = max(m.title, s.titleCovered())
	}
	for _, id := range s.lineTerms {
		s.onLine[id] = 0
	}
	s.lineTerms = s.lineTerms[:0]
}

// titleCovered is the share of the current line, a title, that the query has.
func (s *scorer) titleCovered() float64 {
	// The rarity of the title's other words is not known here, so each gets a typical one.
	const typicalWeight, damping = 0.45, 0.5
	has, lacks := 0.0, 0.0
	for _, id := range s.lineTerms {
		has += s.terms[id].weight() * s.onLine[id]
	}
	for _, token := range s.tokens {
		if !s.asks(token.Term) && s.analyzer.Commonness(token.Term) != terms.Function {
			lacks += typicalWeight
		}
		for _, part := range token.Parts {
			if !s.asks(part) {
				lacks += typicalWeight
			}
		}
	}
	return has / (has + lacks + damping)
}

// pairLine sets the current line against the query lines that share a term with it.
func (s *scorer) pairLine(m *match, line docLine) {
	// Every line against every line is too much for a vast paste and a vast document. Past the
	// budget, only lines of like length that share a distinctive term are compared.
	hurried := s.effort > pairingBudget
	for _, id := range s.lineTerms {
		if t := &s.terms[id]; !hurried || len(t.lines) <= distinctiveLines {
			s.addToLines(t, t.weight()*s.onLine[id], 0)
			s.effort += len(t.lines)
		}
	}
	profiled := false
	for _, number := range s.summed {
		asked := &s.lines[number]
		p := pairing{docLine: line, queryLine: number, overlap: s.sums[number]}
		s.sums[number] = 0
		// Comparing is dear, so it is kept for lines that could matter.
		promising := (len(s.lineTerms) > 1 && 2*p.overlap > m.overlap) || p.overlap > asked.weight/3
		if s.effort > pairingBudget {
			promising = p.overlap > asked.weight/8 && len(s.tokens) <= 2*len(asked.profile) && len(asked.terms) <= 4*len(s.tokens)
		}
		if promising && line.zone != inHead && line.zone != inTags {
			if !profiled {
				s.tokens = s.analyzer.Tokens(s.tokens[:0], line.text)
				s.volatile = terms.Volatile(s.volatile[:0], line.text, s.tokens)
				s.profile, profiled = newProfile(s.profile, s.analyzer, line.text, s.tokens, s.volatile), true
			}
			p.likeness = s.compare(asked.profile, s.profile)
			p.overlap += p.pairs
			s.effort += len(asked.profile) + len(s.profile)
		}
		if line.zone != inHead && line.zone != inTags {
			m.keep(&p, asked)
		}
		if m.shown.overlap == 0 || p.worth()*line.zone.appeal() > m.shown.worth()*m.shown.zone.appeal() {
			m.shown = p
		}
	}
	s.summed = s.summed[:0]
}

func (m *match) keep(p *pairing, asked *queryLine) {
	const negligible, mostKept = 0.001, 1000
	if p.alike > 0 {
		p.same = math.Pow(p.alike, likenessPower) * (1 - math.Exp(-p.overlap/fullEvidence))
	}
	if !p.verbatim() {
		p.same *= siblingFactor
	}
	if asked.frame {
		p.same *= frameFactor
	}
	if m.overlap = max(m.overlap, p.overlap); p.worth() > m.best.worth() {
		m.best = *p
	}
	if p.same > negligible && (len(m.same) < mostKept || p.same >= m.best.same) {
		m.same = append(m.same, *p)
	}
}

// addToLines adds to the sums and weights of the query lines that have a term.
func (s *scorer) addToLines(t *term, sum, weight float64) {
	for _, number := range t.lines {
		if s.sums[number] == 0 {
			s.summed = append(s.summed, number)
		}
		s.sums[number] += sum
		s.weights[number] += weight
	}
}

// sumTerms turns the term frequencies into the evidence that does not depend on the document's lines.
func (s *scorer) sumTerms(m *match, norm float64) {
	for _, id := range m.found {
		t := &s.terms[id]
		score := t.weight() * saturate(s.short[id]+s.long[id]/norm, k1)
		m.text += score * saturate(float64(t.count), k3)
		m.covered += t.weight() / (s.weight + 1)
		s.addToLines(t, score, t.weight())
		s.short[id], s.long[id] = 0, 0
	}
	// Each query line counts by its share that is covered, so a long noisy one cannot drown a
	// short telling one. Summing cubes lets the best line lead and others still help.
	for _, number := range s.summed {
		line := &s.lines[number]
		share := s.sums[number] / (line.weight + 0.5)
		m.cover += share * share * share
		m.lineCovered = max(m.lineCovered, s.weights[number]/(line.weight+1))
		s.sums[number], s.weights[number] = 0, 0
	}
	m.cover, s.summed = math.Cbrt(m.cover), s.summed[:0]
}
