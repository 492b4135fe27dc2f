package search

import (
	"cmp"
	"math"
	"slices"

	"fieldnotes/internal/index"
	"fieldnotes/internal/text/terms"
)

// candidate is a document with a rough score, from posting lists alone.
type candidate struct {
	doc          index.Doc
	score        float32
	line, best   float32 // of the query line being summed, and of the best so far
	counts, read bool    // it is a hit; its text has been read
}

// Equal candidates are taken or left together, so that the order of import never shows.
func (c *candidate) ties(other *candidate) bool { return byPromise(c, other) == 0 }

func byPromise(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.doc.Traits(), b.doc.Traits()))
}

// pool holds the candidates.
type pool struct {
	all    []candidate
	places []int32 // by serial number: the place in all, plus one
}

func (p *pool) place(doc index.Doc) int32 {
	at := &p.places[doc.Serial()]
	if *at == 0 {
		p.all = append(p.all, candidate{doc: doc})
		*at = int32(len(p.all))
	}
	return *at - 1
}

func (p *pool) total() int {
	total := 0
	for i := range p.all {
		if p.all[i].counts {
			total++
		}
	}
	return total
}

// best returns the count most promising hits, and those that tie with the last.
func (p *pool) best(count int) []*candidate {
	var kept []*candidate
	var bar *candidate
	trim := func() {
		slices.SortFunc(kept, byPromise)
		if len(kept) > count {
			bar = kept[count-1]
			kept = slices.DeleteFunc(kept, func(c *candidate) bool { return byPromise(c, bar) > 0 })
		}
	}
	for i, room := 0, 2*count; i < len(p.all); i++ {
		if c := &p.all[i]; c.counts && (bar == nil || byPromise(c, bar) <= 0) {
			if kept = append(kept, c); len(kept) > room {
				trim()
				room = 2 * len(kept)
			}
		}
	}
	trim()
	return kept
}

// posting is a term's share of a candidate's score.
type posting struct {
	place int32
	score float32
}

// gather reads posting lists, rarest first, until the budget is spent.
func (s *searcher) gather(limit int) (*pool, error) {
	q := s.query
	p := &pool{places: make([]int32, s.lastSerial+1)}
	lists := make([][]posting, len(q.terms))
	spent, enough := 0, false
	for read, id := range q.rarestFirst() {
		t := &q.terms[id]
		// Past the budget, a term is still read if the others have found too little.
		spent += t.cost()
		overBudget := spent > postingsBudget || read > 2*maxLists
		enough = enough || (overBudget && p.total() >= depthFor(limit) && read >= leastLists)
		if enough || (!t.telling && t.cost() > postingsBudget/10) {
			continue
		}
		var err error
		if lists[id], err = s.readTerm(p, t); err != nil {
			return nil, err
		}
		if len(t.lines) > everyLine {
			lists[id] = nil
		}
	}
	if len(q.lines) > 1 {
		p.favourLines(q, lists)
	}
	return p, nil
}

func (t *term) cost() int {
	cost := t.docs
	for _, v := range t.variants {
		cost += v.docs
	}
	return cost
}

// rarestFirst lists the terms to read. A short query reads even those that no document is said
// to have: before we say "none", a second table must agree.
func (q *query) rarestFirst() []terms.ID {
	var ids []terms.ID
	for id := range q.terms {
		if t := &q.terms[id]; (t.cost() > 0 && !t.volatile) || (q.words != nil && t.count > 0) {
			ids = append(ids, terms.ID(id))
		}
	}
	slices.SortStableFunc(ids, func(a, b terms.ID) int { return q.terms[a].cost() - q.terms[b].cost() })
	// Of a long log, only the rarest words outside its failure are read.
	others := 0
	ids = slices.DeleteFunc(ids, func(id terms.ID) bool {
		if !q.terms[id].inFailure {
			others++
		}
		return !q.terms[id].inFailure && others > maxLists
	})
	return ids
}

// readTerm adds a term and its variants to the candidates' scores.
func (s *searcher) readTerm(p *pool, t *term) ([]posting, error) {
	var weak, strong [index.LengthClasses]float32
	average := 0
	for class := range weak {
		length := index.ClassLength(class) / s.query.averageLength
		if length < recordLength {
			average = class
		}
		weak[class] = float32(t.weight() * saturate(1/lengthNorm(length), k1))
		strong[class] = float32(t.weight()*saturate(strongFrequency/lengthNorm(length), k1)) - weak[class]
	}
	list := make([]posting, 0, t.cost())
	add := func(text string, expected int, scores *[index.LengthClasses]float32, strength float64) error {
		docs, err := s.postings(quote(text))
		if err == nil && expected >= 0 && len(docs) != expected {
			return index.Damaged("a posting list has %d entries in place of %d", len(docs), expected)
		}
		for _, doc := range s.filter(docs) {
			entry := posting{p.place(doc), scores[doc.LengthClass()] * float32(strength)}
			if doc.Minor() { // it gains nothing by being short
				entry.score = minorFactor * min(entry.score, scores[average]*float32(strength))
			}
			c := &p.all[entry.place]
			c.score, c.counts = c.score+entry.score, c.counts || t.telling
			list = append(list, entry)
		}
		return err
	}
	if err := add(t.text, t.docs, &weak, 1); err != nil {
		return nil, err
	}
	// In a store this small every hit is read anyway.
	if t.docs > 0 && s.query.docs > minDepth && (t.inFailure || len(s.query.terms) < maxLists) {
		if err := add(index.StrongPrefix+t.text, -1, &strong, 1); err != nil {
			return nil, err
		}
	}
	for _, v := range t.variants {
		if err := add(v.text, v.docs, &weak, v.strength); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// postings is matching, checked against the range of the documents.
func (s *searcher) postings(expression string) ([]index.Doc, error) {
	docs, err := s.matching(expression)
	if err != nil {
		return nil, err
	}
	return s.inRange(docs)
}

func (s *searcher) inRange(docs []index.Doc) ([]index.Doc, error) {
	if slices.ContainsFunc(docs, func(doc index.Doc) bool { return doc < 0 || doc.Serial() > s.lastSerial }) {
		return nil, index.Damaged("a list names a document that is not there")
	}
	return docs, nil
}

func (s *searcher) filter(docs []index.Doc) []index.Doc {
	if s.allowed == nil {
		return docs
	}
	return slices.DeleteFunc(docs, func(doc index.Doc) bool { return !s.allowed[doc.Serial()] })
}

// favourLines blends in each candidate's score for the query line that it covers best, so that
// the note for one line of a log beats those that share a word with every line.
func (p *pool) favourLines(q *query, lists [][]posting) {
	for _, line := range q.lines {
		for _, id := range line.terms {
			for _, entry := range lists[id] {
				p.all[entry.place].line += entry.score
			}
		}
		for _, id := range line.terms {
			for _, entry := range lists[id] {
				c := &p.all[entry.place]
				c.best, c.line = max(c.best, c.line*float32((1+line.failure)/(line.weight+0.5))), 0
			}
		}
	}
	var topScore, topLine float32 = 0, math.SmallestNonzeroFloat32
	for i := range p.all {
		topScore, topLine = max(topScore, p.all[i].score), max(topLine, p.all[i].best)
	}
	for i := range p.all {
		c := &p.all[i]
		c.score = c.score/topScore + roughLineShare*c.best/topLine
	}
}
