// Package find holds the operations that need the index. No other operation does, so a
// broken index cannot block a write.
package find

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
	"fieldnotes/search"
)

// MaxQuery is the longest query, in bytes, that is searched whole.
const MaxQuery = 1 << 20

// Filters narrow a search or a listing.
type Filters struct {
	Kind   string         `json:"kind,omitempty" jsonschema:"note, review, plan, journal or failure"`
	Type   string         `json:"type,omitempty"`
	Area   string         `json:"area,omitempty"`
	Status string         `json:"status,omitempty"`
	Tag    jsonio.Strings `json:"tag,omitempty"`
	Since  string         `json:"since,omitempty" jsonschema:"YYYY-MM-DD"`
}

// Request is a search, or with no Query a listing.
type Request struct {
	Filters
	Query string
	// Output stands for Query, if the caller has read that already.
	Output    *output.Output
	Limit     int
	NoRefresh bool
	Explain   bool
	Verdicts  []Verdict
	// AfterWrite is the listing that a write has just made. The notes are then not looked at again, and it is no use
	// to search before the import.
	AfterWrite *records.Listing

	// isLong says that the search is too long to begin before the import, and maybe do twice.
	isLong bool
}

// Sink takes the hits of a listing one by one.
type Sink[T any] interface {
	// Reset drops the hits so far, since the listing starts again.
	Reset()
	Take(hit T)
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
	// Verdict says whether a note explains the query's failure.
	Verdict = search.Verdict
	// Explanation says why the first hit won.
	Explanation = search.Explanation
)

// Search brings the index level with the files and answers from it. A search in a project also reaches the
// user's store; a listing does not.
func Search(ctx context.Context, ws *workspace.Workspace, request Request) (Answer, error) {
	answer, err := ask(ctx, ws, request, findAsWritten)
	for i, hit := range answer.Hits {
		answer.Hits[i].Store = ws.Stores().Holder(hit.Store).Scope
	}
	return answer, err
}

// List is Search with no query, for which the hits go to sink and not into the answer.
func List(ctx context.Context, ws *workspace.Workspace, request Request, sink Sink[Hit]) (Answer, error) {
	request.Query = ""
	return ask(ctx, ws, request, func(ctx context.Context, ix *db.Index, query search.Query) (search.Result, error) {
		sink.Reset()
		return search.List(ctx, ix, query, func(hit Hit) {
			hit.Store = ws.Stores().Holder(hit.Store).Scope
			sink.Take(hit)
		})
	})
}

type finder func(context.Context, *db.Index, search.Query) (search.Result, error)

func ask(ctx context.Context, ws *workspace.Workspace, request Request, find finder) (Answer, error) {
	if request.Output != nil {
		request.Query = request.Output.Text
	}
	filter, err := request.check()
	if err != nil {
		return Answer{}, err
	}
	text := request.Query
	listsOwn := strings.TrimSpace(text) == "" && filter.Kind != records.Failure
	ownOnly := ws.Stores().Joined() != nil && (listsOwn || !ws.Stores().ShowsJoined())
	if ownOnly {
		filter.Store = records.ProjectStore
	}
	if len(text) > MaxQuery {
		ws.Warnf("the query is over the 1 MiB limit, so only its head and tail were searched")
		text, request.Output = plain.Ends(text, MaxQuery/2, "\n"), nil
	}
	query := search.Query{
		Text: text, Output: request.Output, Filter: filter,
		Limit: request.Limit, Explain: request.Explain, Verdicts: request.Verdicts,
	}
	answer := Answer{Query: plain.Shorten(strings.TrimSpace(text), 300), Problems: []importer.Problem{}}
	err = ws.UseIndex(ctx, func(ix *db.Index) (err error) {
		opts := mirrored(ws)
		look := func() (err error) {
			answer.Result, err = find(ctx, ix, query)
			return err
		}
		if request.NoRefresh {
			covered, err := importer.Covers(ctx, ix, opts)
			if err == nil && covered {
				err = look()
			}
			if err != nil || covered {
				return err
			}
		}
		if request.AfterWrite != nil {
			index.OfferListing(ix, &request.AfterWrite.Listing)
		}
		report, err := syncAndLook(ctx, ix, opts, request.AfterWrite == nil && !request.isLong, look)
		answer.Problems = skipped(report.Problems)
		if ownOnly {
			answer.Problems = ownProblems(opts, answer.Problems)
		}
		return err
	})
	return answer, err
}

// syncAndLook looks early if asked to, which is while the files are being compared. They have seldom changed, and
// if they have, it looks again. In a large store, that hides the whole time of the search.
func syncAndLook(
	ctx context.Context, ix *db.Index, opts importer.Options, early bool, look func() error,
) (importer.Report, error) {
	var report importer.Report
	var syncing errgroup.Group
	syncing.Go(func() (err error) {
		defer fault.Recover(&err)
		report, err = importer.Sync(ctx, ix, opts)
		return err
	})
	defer func() { _ = syncing.Wait() }() // after a panic, the index must not be closed under it
	var before int64
	if early {
		var err error
		before, err = index.Changes(ctx, ix)
		early = err == nil && look() == nil
	}
	if err := syncing.Wait(); err != nil {
		return report, err
	}
	if after, err := index.Changes(ctx, ix); err != nil || (early && after == before) {
		return report, err
	}
	return report, look()
}

// findAsWritten also finds a line of frontmatter, whose standard keys are not in the index.
func findAsWritten(ctx context.Context, ix *db.Index, query search.Query) (search.Result, error) {
	result, err := search.Find(ctx, ix, query)
	value, isField := note.FieldValue(query.Text)
	quotes := func(hit Hit) bool {
		return strings.Contains(strings.ToLower(hit.Snippet), strings.ToLower(strings.TrimSpace(query.Text)))
	}
	if err != nil || !isField || slices.ContainsFunc(result.Hits, quotes) {
		return result, err
	}
	query.Text, query.Output = `"`+value+`"`, nil
	if byValue, err := search.Find(ctx, ix, query); err != nil || byValue.Total > 0 {
		byValue.Confident, byValue.Close, byValue.Also = false, false, []string{}
		return byValue, err
	}
	return result, nil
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
		{"kind", r.Kind, records.Kinds, &filter.Kind},
		{"type", r.Type, records.Types(), &filter.Type},
		{"status", r.Status, records.Statuses(), &filter.Status},
	} {
		if field.value == "" {
			continue
		}
		if *field.into, err = note.OneOf(field.name, field.value, field.allowed); err != nil {
			return filter, err
		}
	}
	if strings.TrimSpace(r.Query) == "" && filter.Kind+filter.Type+filter.Status == "" {
		filter.Kind = records.Note // a journal would drown them
	}
	if r.Since != "" {
		if filter.Since, err = note.ParseDate(r.Since); err != nil {
			return filter, fmt.Errorf("since: %w", err)
		}
	}
	return filter, nil
}
