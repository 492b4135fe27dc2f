package find

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"fieldnotes/db"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/workspace"
	"fieldnotes/search"
)

type (
	// Result is what one search of a Session found.
	Result = search.Result
	// Difference is a name that a note and a query have differently.
	Difference = search.Difference
)

// Session searches many times, for the price of one look at the files.
type Session struct {
	ctx   context.Context
	ws    *workspace.Workspace
	ix    *db.Index
	query search.Query
}

// InSession runs use with the filters of a request. After a damaged index has been rebuilt, it runs it again.
// Of the Answer, only the Problems count.
func InSession(ctx context.Context, ws *workspace.Workspace, request Request, use func(Session) error) (Answer, error) {
	request.Query, request.Output, request.isLong = "any", nil, true // without a query, it would be a listing
	return ask(ctx, ws, request, func(ctx context.Context, ix *db.Index, query search.Query) (Result, error) {
		return Result{}, use(Session{ctx, ws, ix, query})
	})
}

// First returns the first hit of one kind for an output.
func (s Session) First(kind string, asked *output.Output, verdicts []Verdict) (Result, error) {
	query := s.query
	query.Text, query.Output, query.Filter.Kind, query.Limit, query.Verdicts = asked.Text, asked, kind, 1, verdicts
	result, err := search.Find(s.ctx, s.ix, query)
	for i, hit := range result.Hits {
		result.Hits[i].Store = s.ws.Stores().Holder(hit.Store).Scope
	}
	return result, err
}

// Each calls use for each number below count. If they are many it does so on every core, each with a Session of its own.
func (s Session) Each(count int, use func(s Session, i int) error) error {
	const leastEach, mostCores = 16, 4
	cores := max(1, min(runtime.GOMAXPROCS(0), mostCores, count/leastEach))
	if s.ix.Path() == "" { // a temporary index cannot be opened twice
		cores = 1
	}
	var group errgroup.Group
	var next atomic.Int64
	for core := range cores {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			own := s
			if core > 0 {
				if own.ix, err = db.Open(s.ctx, s.ix.Path()); err != nil {
					return err
				}
				defer own.ix.Close()
			}
			for i := int(next.Add(1) - 1); i < count && err == nil; i = int(next.Add(1) - 1) {
				err = use(own, i)
			}
			return err
		})
	}
	return group.Wait()
}

// Has reports whether the index holds a document of a kind.
func (s Session) Has(kind string) (bool, error) {
	result, err := search.Find(s.ctx, s.ix, search.Query{Filter: search.Filter{Kind: kind}, Limit: 1})
	return len(result.Hits) > 0, err
}

// MayQuote says for each line whether a search for it could be sure.
func (s Session) MayQuote(lines []string) ([]bool, error) { return search.MayQuote(s.ctx, s.ix, lines) }
