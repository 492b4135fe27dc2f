package find

import (
	"context"
	"fmt"
	"strings"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/store"
	"fieldnotes/search"
)

// MaxQuery is the longest query, in bytes, that is searched whole.
const MaxQuery = 1 << 20

// Filters narrow a search or a listing.
type Filters struct {
	Kind   string         `json:"kind,omitempty" jsonschema:"note, review, plan or journal"`
	Type   string         `json:"type,omitempty" jsonschema:"pitfall, patch or observation"`
	Area   string         `json:"area,omitempty"`
	Status string         `json:"status,omitempty"`
	Tag    jsonio.Strings `json:"tag,omitempty" jsonschema:"tags that must all be present"`
	Since  string         `json:"since,omitempty" jsonschema:"earliest date, YYYY-MM-DD"`
}

// Request is a search, or with no Query a listing.
type Request struct {
	Filters
	Query     string
	Limit     int
	NoRefresh bool
	Explain   bool
}

// Answer is what a search found.
type Answer struct {
	Query string `json:"query"`
	search.Result
	// Problems lists the files and folders whose present content could not be searched.
	Problems []importer.Problem `json:"problems"`
}

// The hit's parts, for front ends, which do not import the search package.
type (
	// Hit is a document that was found.
	Hit = search.Hit
	// Explanation says why the first hit won.
	Explanation = search.Explanation
)

// Search brings the index level with the files and answers from it.
func Search(ctx context.Context, s *store.Store, request Request) (Answer, error) {
	filter, err := request.check()
	if err != nil {
		return Answer{}, err
	}
	text := request.Query
	if len(text) > MaxQuery {
		s.Warnf("the query is over the 1 MiB limit, so only its head and tail were searched")
		text = text[:MaxQuery/2] + "\n" + text[len(text)-MaxQuery/2:]
	}
	query := search.Query{Text: text, Filter: filter, Limit: request.Limit, Explain: request.Explain}
	answer := Answer{Query: plain.Shorten(strings.TrimSpace(text), 300), Problems: []importer.Problem{}}
	err = withIndex(ctx, s, func(ix *db.Index) (err error) {
		covered := false
		if request.NoRefresh {
			if covered, err = importer.Covers(ctx, ix, mirrored(s)); err != nil {
				return err
			}
		}
		if !covered {
			report, err := importer.Sync(ctx, ix, mirrored(s))
			if err != nil {
				return err
			}
			answer.Problems = skipped(report.Problems)
		}
		answer.Result, err = search.Find(ctx, ix, query)
		return err
	})
	return answer, err
}

func skipped(problems []importer.Problem) []importer.Problem {
	kept := []importer.Problem{}
	for _, problem := range problems {
		if problem.Skipped {
			kept = append(kept, problem)
		}
	}
	return kept
}

// check refuses a filter that could never match, which would pass for "we have none".
func (r Request) check() (filter search.Filter, err error) {
	if r.Limit < 0 {
		return filter, fmt.Errorf("the limit is %d; give 1 or more", r.Limit)
	}
	filter = search.Filter{Area: plain.Fold(r.Area), Tags: note.Tags(r.Tag)}
	for _, field := range []struct {
		name, value string
		allowed     []string
		into        *string
	}{
		{"kind", r.Kind, kind.All, &filter.Kind},
		{"type", r.Type, kind.Types(), &filter.Type},
		{"status", r.Status, kind.Statuses(), &filter.Status},
	} {
		if field.value == "" {
			continue
		}
		if *field.into, err = note.OneOf(field.name, field.value, field.allowed); err != nil {
			return filter, err
		}
	}
	if r.Since != "" {
		if filter.Since, err = note.ParseDate(r.Since); err != nil {
			return filter, fmt.Errorf("since: %w", err)
		}
	}
	return filter, nil
}
