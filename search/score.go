package search

import (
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

// overlap is what one line of a document has in common with one line of the query.
type overlap struct {
	docLine
	queryLine    int32
	words, pairs float64
	// rest is the weight of the document line's other words.
	rest float64
}

// match is a scored document.
type match struct {
	doc     *document
	literal bool
	// text is the BM25F score for the whole query, and part that for its best line.
	text, part float64
	// covered is the weight of the query's terms that the document has at all.
	covered float64
	best    overlap // of all lines
	shown   overlap // of the lines that make a good snippet
	typo    bool
	score   float64
	found   []terms.ID
}

// scorer scores documents for one query. Its slices are scratch space, by term or by query line.
type scorer struct {
	*query
	tokens   []terms.Token
	volatile []bool

	short, long []float64 // a term's frequency in fields that length does not discount, and does
	onLine      []float64 // the strength with which the current line has a term
	lineTerms   []terms.ID
	linePairs   map[pair]bool
	sums        []overlap
	summed      []int32
	parts       []float64
}

func newScorer(q *query) *scorer {
	n := len(q.terms)
	return &scorer{
		query: q, short: make([]float64, n), long: make([]float64, n), onLine: make([]float64, n),
		linePairs: map[pair]bool{}, sums: make([]overlap, len(q.lines)), parts: make([]float64, len(q.lines)),
	}
}

func (s *scorer) score(doc *document, literal bool) *match {
	m := &match{doc: doc, literal: literal}
	length := 0
	read := func(text string, z zone) {
		for line := range terms.Lines(text) {
			l := docLine{line.Text, line.Index, z}
			if z == inBody && line.Index < doc.headLines {
				l.zone = inHead
			}
			s.tokens = s.analyzer.Tokens(s.tokens[:0], line.Text)
			if !line.Raw && (z == inBody || z == inAttached) {
				length += len(s.tokens)
			}
			s.readLine(m, l, line.Raw)
		}
	}
	read(doc.Text, inBody)
	read(doc.Attached, inAttached)
	read(doc.Summary, inSummary)
	read(doc.Title, inTitle)
	read(doc.Tags, inTags)
	read(doc.ID, inHead)
	s.sumTerms(m, lengthNorm(float64(length)/s.averageLength))
	m.score = s.combine(m)
	return m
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
		if int(id) < len(s.terms) && s.terms[id].count > 0 {
			count(id, 1)
		}
		if len(s.variants) > 0 {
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
	if len(s.lineTerms) > 0 {
		s.compareLine(m, line, raw)
	}
	for _, id := range s.lineTerms {
		s.onLine[id] = 0
	}
	s.lineTerms = s.lineTerms[:0]
}

// compareLine sets the current line against every query line that shares a term with it.
func (s *scorer) compareLine(m *match, line docLine, raw bool) {
	for _, id := range s.lineTerms {
		t := &s.terms[id]
		for _, number := range t.lines {
			if s.sums[number].words == 0 {
				s.summed = append(s.summed, number)
			}
			s.sums[number].words += t.weight() * s.onLine[id]
		}
	}
	s.volatile = terms.Volatile(s.volatile[:0], line.text, s.tokens)
	if len(s.lineTerms) > 1 {
		clear(s.linePairs)
		for p := range pairsOf(s.tokens, s.volatile) {
			if int(max(p[0], p[1])) >= len(s.terms) || s.linePairs[p] {
				continue
			}
			s.linePairs[p] = true
			for _, number := range s.pairs[p] {
				s.sums[number].pairs += s.pairWeight(p)
			}
		}
	}
	for _, number := range s.summed {
		o := s.sums[number]
		o.docLine, o.queryLine = line, number
		value := s.lineValue(o)
		if line.zone != inHead && line.zone != inTags && (m.best.words == 0 || value > s.lineValue(m.best)) {
			m.best = o
		}
		if !raw && (m.shown.words == 0 || value*line.zone.appeal() > s.lineValue(m.shown)*m.shown.zone.appeal()) {
			m.shown = o
		}
		s.sums[number] = overlap{}
	}
	s.summed = s.summed[:0]
}

func (s *scorer) sumTerms(m *match, norm float64) {
	for _, id := range m.found {
		t := &s.terms[id]
		score := t.weight() * saturate(s.short[id]+s.long[id]/norm)
		m.text += score
		m.covered += t.weight()
		for _, number := range t.lines {
			s.parts[number] += score
			m.part = max(m.part, s.parts[number])
		}
	}
	for _, id := range m.found {
		s.short[id], s.long[id] = 0, 0
		for _, number := range s.terms[id].lines {
			s.parts[number] = 0
		}
	}
}

func (q *query) lineValue(o overlap) float64 { return o.words + o.pairs }

func (q *query) combine(m *match) float64 {
	score := m.text + 2*q.lineValue(m.best)
	if m.literal {
		score = score*1.2 + 0.01
	}
	if m.doc.row.Minor() {
		score *= minorFactor
	}
	return score
}

func (s *searcher) refine(ranked []*match) error {
	sortMatches(ranked)
	return nil
}
