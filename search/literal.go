package search

import (
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/index"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// maxLiteral is the longest line, in bytes, that is also looked for as written.
const maxLiteral = 300

// literal is a query as grep would take it, except that case, accents and spacing are free.
type literal struct {
	text   string // folded; "" if the query is too long to be one
	fields []string
}

func newLiteral(text string, phrase bool) literal {
	if !phrase && (len(text) > maxLiteral || strings.Contains(text, "\n")) {
		return literal{}
	}
	fields := strings.Fields(terms.Fold(text))
	return literal{strings.Join(fields, " "), fields}
}

// in reports whether the document holds the literal.
func (l literal) in(doc *index.Content) bool {
	if l.text == "" {
		return false
	}
	parts := doc.Parts()
	return slices.ContainsFunc(parts[:], func(part string) bool {
		_, found := l.find(terms.Fold(part))
		return found
	})
}

// find returns the first place of the literal in a folded text.
func (l literal) find(folded string) (Span, bool) {
	for from := 0; l.text != ""; {
		at := strings.Index(folded[from:], l.fields[0])
		if at < 0 {
			break
		}
		start := from + at
		rest, whole := folded[start+len(l.fields[0]):], true
		for _, field := range l.fields[1:] {
			trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
			if whole = len(trimmed) < len(rest) && strings.HasPrefix(trimmed, field); !whole {
				break
			}
			rest = trimmed[len(field):]
		}
		if whole {
			return Span{start, len(folded) - len(rest)}, true
		}
		from = start + 1
	}
	return Span{}, false
}

// suspects returns the unread documents that could hold the literal, most promising first.
func (s *searcher) suspects(p *pool) ([]*candidate, error) {
	groups, possible, err := s.literalGroups()
	if err != nil || !possible {
		return nil, err
	}
	var docs []index.Doc
	if len(groups) == 0 {
		docs, err = s.docsWhere("true")
	} else {
		docs, err = s.postings(strings.Join(groups, " AND "))
	}
	docs = s.filter(docs)
	for _, doc := range docs {
		p.place(doc)
	}
	var suspects []*candidate
	for _, doc := range docs {
		if c := &p.all[p.place(doc)]; !c.read {
			suspects = append(suspects, c)
		}
	}
	slices.SortFunc(suspects, byPromise)
	return suspects, err
}

// literalGroups returns FTS5 expressions that any document with the literal must match. Its
// inner words must be there whole; its first may end a longer word, and its last begin one.
func (s *searcher) literalGroups() (groups []string, possible bool, err error) {
	const enough = 8                                // rare inner words; more would only slow the match
	text := strings.Trim(s.query.literal.text, ".") // "4.7." ends within the word 4.7.12
	var inner []string
	var edges []terms.Token
	for _, token := range s.query.analyzer.Tokens(nil, text) {
		spaced := token.Shape != terms.Char && token.Shape != terms.Pair
		switch {
		case spaced && int(token.End-token.Start) >= terms.MaxWord/2:
			edges = append(edges, token) // it may be a piece of a word
		case spaced && (token.Start == 0 || int(token.End) == len(text)):
			edges = append(edges, token)
		default:
			inner = append(inner, terms.Stem(token.Text))
		}
	}
	counts, err := s.docCounts(inner)
	slices.SortStableFunc(inner, func(a, b string) int { return counts[a] - counts[b] })
	if err != nil || (len(inner) > 0 && counts[inner[0]] == 0) {
		return nil, false, err
	}
	for _, term := range inner[:min(len(inner), enough)] {
		groups = append(groups, quote(term))
	}
	if len(inner) > 0 && counts[inner[0]] <= minDepth {
		return groups, true, nil
	}
	for _, token := range edges[:min(len(edges), enough)] {
		stems, err := s.stemsOfWords(plain.Head(token.Text, terms.MaxWord/2), edgeFit(token, text))
		if err != nil || len(stems) == 0 {
			return nil, false, err
		}
		if len(stems) < maxStems {
			groups = append(groups, `("`+strings.Join(stems, `" OR "`)+`")`)
		}
	}
	return groups, true, nil
}

func edgeFit(token terms.Token, text string) func(word, part string) bool {
	first, last := token.Start == 0, int(token.End) == len(text)
	switch {
	case first == last || len(token.Text) >= terms.MaxWord/2:
		return strings.Contains
	case first:
		return strings.HasSuffix
	}
	return strings.HasPrefix
}
