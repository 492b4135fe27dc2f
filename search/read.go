package search

import (
	"math"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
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

// scorer gathers the evidence for documents. Its slices are scratch space.
type scorer struct {
	*query
	// tokens are the current line's, sifted; whole are those of a text that is being profiled.
	tokens, whole []terms.Token
	roles         []output.Role
	profiles      []profiled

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
	m := &match{doc: doc, literal: literal, isHit: literal}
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
	s.weighPairings(m)
	return m
}

// read goes through one of a document's texts, and returns its length in words.
func (s *scorer) read(m *match, text string, z zone) (length int) {
	s.effort = 0
	for line := range terms.Lines(text) {
		l := docLine{line.Text, line.Index, z}
		if z == inBody && line.Index < m.doc.HeadLines {
			l.zone = inHead
		}
		s.tokens = s.analyzer.Sift(s.tokens[:0], line.Text)
		if !line.Raw {
			length += len(s.tokens)
		}
		s.readLine(m, l, line.Raw)
	}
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
		m.evidence[titleCovered] = max(m.evidence[titleCovered], s.titleCovered())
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

// addToLines adds to the sums and weights of some query lines.
func (s *scorer) addToLines(lines []int32, sum, weight float64) {
	for _, number := range lines {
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
		if !t.implied {
			m.covered, m.isHit = m.covered+t.weight()/(s.weight+1), m.isHit || t.telling
		}
		s.addToLines(t.lines, score, t.weight())
		s.short[id], s.long[id] = 0, 0
	}
	// Each query line counts by its share that is covered, so a long noisy one cannot drown a
	// short telling one. Summing cubes lets the best line lead and others still help.
	for _, number := range s.summed {
		line := &s.lines[number]
		share := s.sums[number] / (line.weight + 0.5)
		m.evidence[linesCovered] += share * share * share
		m.evidence[failureCovered] += share * share * share * line.failure
		if !line.implied {
			m.lineCovered = max(m.lineCovered, s.weights[number]/(line.weight+1))
		} else if s.weights[number] >= impliedShare*line.weight {
			m.isHit = true
		}
		s.sums[number], s.weights[number] = 0, 0
	}
	m.evidence[linesCovered] = math.Cbrt(m.evidence[linesCovered])
	m.evidence[failureCovered] = math.Cbrt(m.evidence[failureCovered])
	s.summed = s.summed[:0]
}
