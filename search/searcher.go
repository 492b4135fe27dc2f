package search

import (
	"math"
	"strings"

	"fieldnotes/internal/index"
)

// searcher runs one query against one state of the index.
type searcher struct {
	tx    index.Tx
	query *query
	// allowed says by serial number which documents pass the filter; nil allows all.
	allowed []bool
	// wordPages is by whether those that hold only numbers are among them.
	wordPages map[bool][]string
	// holding remembers the store's words that hold a part.
	holding    map[string][]string
	lastSerial int64
}

func newSearcher(tx index.Tx, request Query) (*searcher, error) {
	totals, err := tx.Totals()
	if err != nil {
		return nil, err
	}
	s := &searcher{tx: tx, query: parse(request.Output, totals), wordPages: map[bool][]string{}, holding: map[string][]string{}}
	var last index.Doc
	if err := tx.Get(&last, `SELECT coalesce(max(doc), 0) FROM docs`); err != nil {
		return nil, err
	}
	s.lastSerial = last.Serial()
	if where, args := request.Filter.where(); len(args) > 0 {
		docs, err := s.docsWhere(where, args...)
		if err != nil {
			return nil, err
		}
		s.allowed = make([]bool, s.lastSerial+1)
		for _, doc := range docs {
			s.allowed[doc.Serial()] = true
		}
	}
	return s, s.lookUpTerms()
}

// shortlist returns the most promising documents with their evidence, at least limit of them if
// there are so many, and the count of all hits.
func (s *searcher) shortlist(limit int) (ranked []*match, total int, err error) {
	pool, err := s.gather(limit)
	if err != nil {
		return nil, 0, err
	}
	scorer := newScorer(s.query)
	literals := 0
	consider := func(c *candidate, onlyLiteral bool) error {
		doc, err := s.load(c.doc)
		if err != nil {
			return err
		}
		c.read = true
		if doc.literal {
			literals++
		}
		if doc.literal || !onlyLiteral {
			m := scorer.score(doc, doc.literal)
			c.counts = m.isHit
			if m.isHit {
				ranked = append(ranked, m)
			}
		}
		return nil
	}
	if !s.query.phrase {
		for _, c := range pool.best(depthFor(limit)) {
			if err := consider(c, false); err != nil {
				return nil, 0, err
			}
		}
	}
	// Where the terms alone find nothing, only reading on can tell the total.
	wanted := limit
	if total = pool.total(); total == 0 || s.query.phrase {
		wanted = max(limit, maxCounted)
	}
	if s.query.literal.text != "" && literals < wanted {
		suspects, err := s.suspects(pool)
		if err != nil {
			return nil, 0, err
		}
		for i, c := range suspects {
			if literals >= wanted && !c.ties(suspects[i-1]) {
				break
			}
			if err := consider(c, true); err != nil {
				return nil, 0, err
			}
		}
	}
	if total = pool.total(); s.query.phrase {
		total = literals
	}
	s.query.relate(ranked)
	return ranked, total, nil
}

// maxCounted is where the count of a phrase's hits stops.
const maxCounted = 500

// document is a candidate's content.
type document struct {
	*index.Content
	row index.Doc
	// literal says that it holds the query as written.
	literal bool
}

func (s *searcher) load(row index.Doc) (*document, error) {
	content, err := index.ScanContent(s.tx.QueryRow(index.SelectContent+` WHERE doc = ?`, row))
	if err != nil {
		return nil, err
	}
	return &document{content, row, s.query.literal.in(content)}, nil
}

func (s *searcher) hit(m *match) (Hit, error) {
	hit, err := scanHit(s.tx.QueryRow(selectHit+`WHERE doc = ?`, m.doc.row))
	if err != nil {
		return Hit{}, err
	}
	hit.Score = round(m.score)
	hit.Snippet, hit.Line, hit.Marks = s.query.snippet(m)
	return hit, nil
}

func round(value float64) float64 { return math.Round(value*1000) / 1000 }

// matching returns the documents that an FTS5 expression matches. They come as one string,
// because a row at a time through database/sql costs several times as much.
func (s *searcher) matching(expression string) ([]index.Doc, error) {
	var joined string
	const query = `SELECT coalesce(group_concat(rowid), '') FROM postings WHERE postings MATCH ?`
	if err := s.tx.Get(&joined, query, expression); err != nil {
		return nil, err
	}
	return splitDocs(joined), nil
}

func (s *searcher) docsWhere(condition string, args ...any) ([]index.Doc, error) {
	var joined string
	if err := s.tx.Get(&joined, `SELECT coalesce(group_concat(doc), '') FROM docs WHERE `+condition, args...); err != nil {
		return nil, err
	}
	return s.inRange(splitDocs(joined))
}

func splitDocs(joined string) []index.Doc {
	if joined == "" {
		return nil
	}
	docs := make([]index.Doc, 1, strings.Count(joined, ",")+1)
	for _, c := range []byte(joined) {
		if last := &docs[len(docs)-1]; c != ',' {
			*last = *last*10 + index.Doc(c-'0')
		} else {
			docs = append(docs, 0)
		}
	}
	return docs
}

// quote makes a term an FTS5 string. Terms hold no quotes.
func quote(term string) string { return `"` + term + `"` }
