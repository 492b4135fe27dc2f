package search

import (
	"cmp"
	"math"
	"slices"

	"fieldnotes/internal/text/output"
)

// pairing is one line of a document against one line of the query.
type pairing struct {
	docLine
	likeness
	// message is the part of the line that was compared: all of it, or what it quotes.
	// askedMessage is the same for the query's line.
	message, askedMessage string
	queryLine             int32
	// overlap is the weight of the words and pairs that they share.
	overlap float64
	// same is the evidence, from 0 to 1, that they are the same message.
	same float64
	// asked and noted say, from 0 to 1, how far each line names the failure of its own text.
	asked, noted float64
	// contrast is nil unless the lines were compared word by word.
	contrast *contrast
}

func (p *pairing) worth() float64 { return p.overlap + 10*p.same }

// fullness runs from 0 to 1 with how much the lines share: a short, common line proves little.
func (p *pairing) fullness() float64 { return 1 - math.Exp(-p.overlap/fullEvidence) }

// inBlock reports whether the message may have come along with pasted output. A title, a cell and
// a quotation within a line were picked by the writer.
func (p *pairing) inBlock() bool { return p.zone == inBody && p.message == p.text }

// agreement is as same, but holds neither brevity nor other names against lines that agree word by word.
func (p *pairing) agreement() float64 {
	if p.contrast.agrees() {
		return max(p.same, p.contrast.likeness(0))
	}
	return p.same
}

// stake is how much the pair says about the failure, should the lines be the same.
func (p *pairing) stake() float64 { return math.Sqrt(p.asked * p.noted) }

// pairLine sets the current line against the query lines that share a term with it.
func (s *scorer) pairLine(m *match, line docLine) {
	// Every line against every line is too much for a vast paste and a vast document. Past the
	// budget, only lines of like length that share a distinctive term are compared.
	hurried := s.effort > pairingBudget
	for _, id := range s.lineTerms {
		if t := &s.terms[id]; !hurried || len(t.paired) <= distinctiveLines {
			s.addToLines(t.paired, t.weight()*s.onLine[id], 0)
			s.effort += len(t.paired)
		}
	}
	isText, profiled := line.zone != inHead && line.zone != inTags, false
	for _, number := range s.summed {
		asked := &s.lines[number]
		p := pairing{docLine: line, queryLine: number, overlap: s.sums[number], asked: asked.failure, noted: 1}
		s.sums[number] = 0
		// Comparing is dear, so it is kept for lines that could matter.
		promising := (len(s.lineTerms) > 1 && 2*p.overlap > m.evidence[overlap]) || p.overlap > asked.weight/3
		promising = promising || asked.failure >= mainFailure && (output.FaultCode(line.text) != "" || isRow(line.text))
		if s.effort > pairingBudget {
			likeLength := len(s.tokens) <= 4*len(asked.terms) && len(asked.terms) <= 4*len(s.tokens)
			promising = p.overlap > asked.weight/8 && likeLength
		}
		if promising && isText && !asked.implied {
			if !profiled {
				s.profileLine(line.text)
				profiled = true
			}
			s.liken(&p)
		}
		if isText {
			m.keep(&p)
		}
		if m.shown.overlap == 0 || p.worth()*line.zone.appeal() > m.shown.worth()*m.shown.zone.appeal() {
			m.shown = p
		}
	}
	s.summed = s.summed[:0]
}

// profiled is a line of a document, or a message that the line quotes.
type profiled struct {
	text    string
	profile profile
}

// profileLine profiles a line and the messages within it.
func (s *scorer) profileLine(line string) {
	s.profiles = s.profiles[:0]
	for _, text := range append(messagesIn(line), line) {
		s.profiles = slices.Grow(s.profiles, 1)[:len(s.profiles)+1]
		last := &s.profiles[len(s.profiles)-1]
		*last = profiled{text, s.profileOf(last.profile, text)}
	}
}

func (s *scorer) profileOf(reuse profile, text string) profile {
	s.whole = s.analyzer.Tokens(s.whole[:0], text)
	s.roles = output.Roles(s.roles[:0], text, s.whole)
	return newProfile(reuse, s.analyzer, s.whole, s.roles)
}

// liken finds how alike the lines of a pairing are.
func (s *scorer) liken(p *pairing) {
	line := &s.lines[p.queryLine]
	if line.profile == nil {
		line.profile = s.profileOf(nil, line.text)
	}
	for _, noted := range s.profiles {
		asked, askedText := line.profile, line.text
		// A manual may list a fault by its code alone, and the code says it all.
		if code := output.FaultCode(noted.text); code != "" && hasName(line.text, code, 0) {
			asked, askedText = noted.profile, noted.text
		}
		if l := s.compare(asked, noted.profile); l.alike >= p.alike {
			p.likeness, p.askedMessage, p.message = l, askedText, noted.text
		}
		s.effort += len(asked) + len(noted.profile)
	}
	p.overlap += p.pairs
	p.same = math.Pow(p.alike, likenessPower) * p.fullness()
}

func (m *match) keep(p *pairing) {
	const negligible, mostKept = 0.001, 1000
	if m.evidence[overlap] = max(m.evidence[overlap], p.overlap); p.worth() > m.best.worth() {
		m.best = *p
	}
	if p.same > negligible && (len(m.same) < mostKept || p.same >= m.best.same) {
		m.same = append(m.same, *p)
	}
}

// weighPairings learns which of a document's lines name its failure, compares the pairs that
// matter word by word, and keeps the best pair for each line of the query, weightiest first.
func (s *scorer) weighPairings(m *match) {
	if len(m.same) == 0 {
		return
	}
	m.blocks = quotationsOf(m.doc)
	for i := range m.same {
		if p := &m.same[i]; p.inBlock() {
			p.noted = m.blocks.weightAt(p.index)
		}
	}
	slices.SortStableFunc(m.same, byImportance)
	for i := range m.same {
		p := &m.same[i]
		if i < mostCompared && p.alike >= leastAlike {
			p.contrast = s.contrastOf(m, p)
		}
		if p.contrast.agrees() {
			p.same = max(p.same, p.contrast.likeness(nameCost)*p.fullness())
		} else if !p.verbatim() {
			p.same *= siblingFactor
		}
	}
	slices.SortStableFunc(m.same, byImportance)
	m.evidence[quotationCovered] = m.blocks.covered(m.same)
	seen := map[int32]bool{}
	m.same = slices.DeleteFunc(m.same, func(p pairing) bool {
		defer func() { seen[p.queryLine] = true }()
		return seen[p.queryLine]
	})
	if first := m.same[0]; first.alike >= leastAlike && first.zone == inBody {
		m.shown = first
	}
}

// contrastOf also compares what the two lines announce, since the reason may stand on the next line.
func (s *scorer) contrastOf(m *match, p *pairing) *contrast {
	asked := &s.lines[p.queryLine]
	c := s.contrast(p.askedMessage, p.message)
	if asked.sequel != "" && p.zone == inBody {
		sequels := s.contrast(asked.sequel, m.blocks.sequelAt(p.index))
		c.reworded = c.reworded || sequels.reworded && sequels.isSentence
	}
	return c
}

func (q *query) echoed(matches []*match) (lines []string) {
	seen := make([]bool, len(q.lines))
	for _, m := range matches {
		for _, p := range m.same {
			if p.contrast.agrees() && !seen[p.queryLine] {
				seen[p.queryLine], lines = true, append(lines, q.lines[p.queryLine].text)
			}
		}
	}
	return lines
}

func byImportance(a, b pairing) int {
	importance := func(p *pairing) float64 { return p.same * (0.02 + p.stake()) }
	return cmp.Compare(importance(&b), importance(&a))
}
