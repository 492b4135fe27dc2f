package importer

import (
	"fieldnotes/internal/index"
	"fieldnotes/internal/text/terms"
)

const (
	// strongCount is how often a text must use a term for it to get a strong posting.
	strongCount = 3
	// tallyTerms bounds a tally's memory; past it, its counts are written and it starts anew.
	tallyTerms = 120_000
)

// tally turns documents into postings, and counts their terms and words.
type tally struct {
	analyzer *terms.Analyzer
	docs     []int32 // by term: documents so far
	inDoc    []uint8 // by term: uses in the current document, up to strongCount
	uses     []int32 // by word: uses so far
	current  []terms.ID
	tokens   []terms.Token
	postings []byte
	total    counts
}

// counts is what some documents add to the index's vocabulary and totals.
type counts struct {
	terms, words        map[string]int
	docs, notes, length int
}

func newTally() *tally { return &tally{analyzer: terms.New()} }

func (t *tally) full() bool { return t.analyzer.Len() > tallyTerms }

// add returns a document's postings, as FTS5 takes them, and its length in words. The same
// content always gives the same result, which is what lets a document be deleted.
func (t *tally) add(c *index.Content) (postings string, length int) {
	t.read(c.ID, 1)
	t.read(c.Title, strongCount)
	t.read(c.Summary, strongCount)
	t.read(c.Tags, strongCount)
	length = t.read(c.Text, 1) + t.read(c.Attached, 1)
	t.postings = t.postings[:0]
	for _, id := range t.current {
		term := t.analyzer.Term(id)
		t.postings = append(append(t.postings, term...), ' ')
		if t.inDoc[id] >= strongCount && t.analyzer.Commonness(id) != terms.Function {
			t.postings = append(append(append(t.postings, index.StrongPrefix...), term...), ' ')
		}
		t.docs[id]++
		t.inDoc[id] = 0
	}
	t.current = t.current[:0]
	t.total.docs++
	if c.IsNote() {
		t.total.notes++
		t.total.length += length
	}
	return string(t.postings), length
}

func (t *tally) read(text string, weight uint8) (length int) {
	for line := range terms.Lines(text) {
		t.tokens = t.analyzer.Tokens(t.tokens[:0], line.Text)
		t.docs = grow(t.docs, t.analyzer.Len())
		t.inDoc = grow(t.inDoc, t.analyzer.Len())
		t.uses = grow(t.uses, len(t.analyzer.Words()))
		for _, token := range t.tokens {
			t.uses[token.Index]++
			t.use(token.Term, weight)
			for _, part := range token.Parts {
				t.use(part, weight)
			}
		}
		if !line.Raw {
			length += len(t.tokens)
		}
	}
	return length
}

func (t *tally) use(id terms.ID, weight uint8) {
	if t.inDoc[id] == 0 {
		t.current = append(t.current, id)
	}
	t.inDoc[id] = min(t.inDoc[id]+weight, strongCount)
}

func grow[T any](s []T, length int) []T {
	if len(s) >= length {
		return s
	}
	return append(s, make([]T, length-len(s))...)
}

func (t *tally) counts() *counts {
	c := t.total
	c.terms, c.words = make(map[string]int, len(t.docs)), make(map[string]int, len(t.uses))
	for id, docs := range t.docs {
		c.terms[t.analyzer.Term(terms.ID(id))] = int(docs)
	}
	for i, word := range t.analyzer.Words() {
		// Scripts without spaces are indexed by character, which finds any part of a word.
		if word.Shape != terms.Char && word.Shape != terms.Pair {
			c.words[word.Text] += int(t.uses[i])
		}
	}
	return &c
}
