package search

import (
	"context"
	"slices"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// enoughWording is how many of a long line's own words a document must have.
const enoughWording = 4

// MayQuote says for each line whether some document has enough of its wording to quote it. It reads no
// document, and so picks from the thousands of messages in a log the few that are worth a Find.
func MayQuote(ctx context.Context, ix *db.Index, lines []string) (quoted []bool, err error) {
	err = index.Read(ctx, ix, func(tx index.Tx) error {
		s, analyzer := &searcher{tx: tx}, terms.New()
		postings, words := map[terms.ID][]index.Doc{}, map[index.Doc]int{}
		quoted = make([]bool, len(lines))
		for i, line := range lines {
			clear(words)
			wording := wordingOf(analyzer, line)
			for _, id := range wording {
				if _, read := postings[id]; !read {
					docs, err := s.matching(quote(analyzer.Term(id)))
					if err != nil {
						return err
					}
					postings[id] = docs
				}
				for _, doc := range postings[id] {
					words[doc]++
					quoted[i] = quoted[i] || words[doc] >= min(enoughWording, (2*len(wording)+2)/3)
				}
			}
		}
		return nil
	})
	return quoted, err
}

// wordingOf returns the terms of a line that are neither common nor names, or failing those, its names.
func wordingOf(a *terms.Analyzer, line string) []terms.ID {
	var wording, names []terms.ID
	tokens := a.Tokens(nil, line)
	for i, role := range output.Roles(nil, line, tokens) {
		token := tokens[i]
		switch {
		case role == output.Passing, token.Shape == terms.Number, a.Commonness(token.Term) != terms.Specific:
		case role == output.Value, token.Shape == terms.Mixed:
			names = append(names, token.Term)
		default:
			wording = append(wording, token.Term)
		}
	}
	if wording == nil {
		wording = names
	}
	slices.Sort(wording)
	return slices.Compact(wording)
}
