package search

import (
	"cmp"
	"slices"

	"fieldnotes/internal/plain"
	"fieldnotes/internal/terms"
)

// Explanation says which terms counted and why the first hit won. It is for people: its figures
// may be computed differently by a later release.
type Explanation struct {
	// Terms are the query's terms that some document has, weightiest first.
	Terms []Term `json:"terms"`
	// Unknown terms are in no document; Masked ones look like times, ids or addresses.
	Unknown []string `json:"unknown"`
	Masked  []string `json:"masked"`
	// Scores are those of the first hits.
	Scores []Score `json:"scores"`
	// Resemblance is how alike the query and the first hit are, and Lead how far that is ahead
	// of the second. Both run from 0 to 1, and together they decide Result.Confident.
	Resemblance float64 `json:"resemblance"`
	Lead        float64 `json:"lead"`
}

// Term is a term of a query.
type Term struct {
	Term   string  `json:"term"`
	Docs   int     `json:"docs"`
	Weight float64 `json:"weight"`
	// InFirst says that the first hit has it.
	InFirst bool `json:"in_first"`
	// Also lists the longer or differently spelled terms that were taken for it.
	Also []string `json:"also"`
}

// Score is a hit's score in its parts.
type Score struct {
	ID    string  `json:"id"`
	Score float64 `json:"score"`
	// SameLine is the part for a line of the query that the document quotes, and Overlap that
	// for the words which two lines share. QueryLine and NoteLine are the closest two.
	SameLine  float64 `json:"same_line"`
	Overlap   float64 `json:"overlap"`
	QueryLine string  `json:"query_line"`
	NoteLine  string  `json:"note_line"`
	// Cover is the part for whole query lines whose words the document has, Title that for its
	// title, and Words that for the query's words anywhere.
	Cover float64 `json:"cover"`
	Title float64 `json:"title"`
	Words float64 `json:"words"`
	// Literal says that the query occurs as written, and Minor that the document is retired or
	// is not a note.
	Literal bool `json:"literal"`
	Minor   bool `json:"minor"`
}

func (q *query) explain(ranked []*match, j judgement) *Explanation {
	const mostTerms, mostScores = 40, 3
	e := &Explanation{Terms: []Term{}, Unknown: []string{}, Masked: []string{}, Scores: []Score{}, Resemblance: round(j.resemblance), Lead: round(j.lead)}
	for id := range q.terms {
		switch t := &q.terms[id]; {
		case t.count == 0:
		case t.volatile:
			e.Masked = append(e.Masked, t.text)
		case t.cost() == 0:
			e.Unknown = append(e.Unknown, t.text)
		default:
			term := Term{Term: t.text, Docs: t.docs, Weight: round(t.weight()), Also: []string{}}
			term.InFirst = len(ranked) > 0 && slices.Contains(ranked[0].found, terms.ID(id))
			for _, v := range t.variants {
				term.Also = append(term.Also, v.text)
			}
			e.Terms = append(e.Terms, term)
		}
	}
	slices.SortStableFunc(e.Terms, func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) })
	e.Terms, e.Unknown, e.Masked = head(e.Terms, mostTerms), head(e.Unknown, mostTerms), head(e.Masked, mostTerms)
	for _, m := range head(ranked, mostScores) {
		score := Score{
			ID: m.doc.ID, Score: round(m.score), Literal: m.literal, Minor: m.doc.row.Minor(),
			SameLine: round(m.sameLine), Overlap: round(m.overlap), Cover: round(m.cover), Title: round(m.title), Words: round(m.text),
		}
		if m.best.overlap > 0 {
			score.QueryLine, score.NoteLine = plain.Shorten(q.lines[m.best.queryLine].text, maxSnippet), plain.Shorten(plain.Fold(m.best.text), maxSnippet)
		}
		e.Scores = append(e.Scores, score)
	}
	return e
}

func head[T any](s []T, count int) []T { return s[:min(len(s), count)] }
