package search

import (
	"cmp"
	"slices"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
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
	// of the second. Both run from 0 to 1, and bear on Result.Confident.
	Resemblance float64 `json:"resemblance"`
	Lead        float64 `json:"lead"`
	// Doubt says what rules out confidence, whatever those figures are, if anything does.
	Doubt string `json:"doubt"`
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
	// Failure is the part for quoting the lines that name the query's failure.
	Failure float64 `json:"failure"`
	// SameLine is the part for any line of the query that the document quotes, and Overlap that
	// for the words which two lines share. QueryLine and NoteLine are the closest two.
	SameLine  float64 `json:"same_line"`
	Overlap   float64 `json:"overlap"`
	QueryLine string  `json:"query_line"`
	NoteLine  string  `json:"note_line"`
	// Cover is the part for whole query lines whose words the document has, Title that for its
	// title, and Words that for the words of the query's failure, anywhere in the document.
	Cover float64 `json:"cover"`
	Title float64 `json:"title"`
	Words float64 `json:"words"`
	// Literal says that the query occurs as written, and Minor that the document is retired or
	// is not a note.
	Literal bool `json:"literal"`
	Minor   bool `json:"minor"`
}

func (q *query) explain(model *model, ranked []*match, j judgement) *Explanation {
	const mostTerms, mostScores = 40, 3
	e := &Explanation{
		Terms: []Term{}, Unknown: []string{}, Masked: []string{}, Scores: []Score{},
		Resemblance: round(j.resemblance), Lead: round(j.lead), Doubt: j.doubt,
	}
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
		part := func(f feature) float64 { return round(model.shares[f] * m.evidence[f]) }
		score := Score{
			ID: m.doc.ID, Score: round(m.score), Literal: m.literal, Minor: m.doc.row.Minor(),
			Failure: round(part(sameFailure) + part(quotationCovered)), SameLine: part(sameLine),
			Overlap: part(overlap), Cover: part(linesCovered), Title: part(titleCovered), Words: part(failureCovered),
		}
		if m.best.overlap > 0 {
			score.QueryLine, score.NoteLine = plain.Shorten(q.lines[m.best.queryLine].text, maxSnippet), plain.Shorten(plain.Fold(m.best.text), maxSnippet)
		}
		e.Scores = append(e.Scores, score)
	}
	return e
}

func head[T any](s []T, count int) []T { return s[:min(len(s), count)] }
