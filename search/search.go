package search

import (
	"context"
	"slices"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/text/output"
)

const defaultLimit = 10

// Query is a search.
type Query struct {
	// Text has no syntax, except that text wrapped whole in double quotes must occur as written.
	// Empty text lists the documents, newest first.
	Text string
	// Output is Text as the program has already read it. Other callers leave it nil.
	Output *output.Output
	Filter Filter
	// Limit is the most hits to return. Zero means 10, or all for a listing.
	Limit int
	// Explain fills Result.Explanation.
	Explain bool
	// Verdicts are what the caller knows of notes and the failure in Text, the latest first. They outrank
	// what notes say themselves.
	Verdicts []Verdict
}

// Verdict makes a note, or the section with a heading, the Confident first hit, or keeps it from being that.
type Verdict struct {
	ID, Section string
	// Store is a value of Hit.Store, or "" for a note of either.
	Store     string
	Confirmed bool
}

// Filter narrows a search. Empty fields match everything.
type Filter struct {
	Kind, Type, Area, Status string
	// Tags must all be present.
	Tags []string
	// Since is the earliest date, as YYYY-MM-DD.
	Since string
	// Store is a value of Hit.Store.
	Store string
}

// Result is the answer to a Query.
type Result struct {
	// Total counts the hits before the limit. For a very common text it is a lower bound.
	Total int `json:"total"`
	// Confident says that the first hit is very likely about this very text.
	Confident bool `json:"confident"`
	// Close says that the first hit, though not Confident, may well be it.
	Close bool `json:"-"`
	// Odds are the log odds that the first hit is right. They compare the answers to different texts.
	Odds float64 `json:"-"`
	// Matched is the line of the text that speaks most for the first hit.
	Matched string `json:"-"`
	// Echoed lists the lines of the text that some document has too, but for their names.
	Echoed []string `json:"-"`
	// Rejected lists the verdicts against notes that hold for the text.
	Rejected []Verdict `json:"-"`
	// Failure holds up to 12 lines of the text, those that name the failure. It is empty for a few
	// typed words.
	Failure []string `json:"failure"`
	// Differs lists the names in which the failure and the first hit's quotation of it differ.
	Differs []Difference `json:"differs"`
	// Also lists the ids of other notes that quote the same failure as a Confident first hit.
	Also        []string     `json:"also"`
	Hits        []Hit        `json:"notes"`
	Explanation *Explanation `json:"explain,omitempty"`
}

// Difference is a name, such as a file or a port, as a note has it and as the query does.
type Difference struct {
	Note  string `json:"note"`
	Query string `json:"query"`
}

// Hit is a document that was found.
type Hit struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Title   string   `json:"title"`
	Type    string   `json:"type"`
	Area    string   `json:"area"`
	Status  string   `json:"status"`
	Date    string   `json:"date"`
	Tags    []string `json:"tags"`
	Summary string   `json:"summary"`
	Path    string   `json:"path"`
	// Store is "user" for a document of importer.Options.UserStore, and otherwise "project".
	Store string `json:"store"`
	// Section is the heading of the fault that was found in a file of many, or "" for a whole note.
	// Snippet, Line and Fix are then that section's.
	Section string `json:"section"`
	// Score orders the hits of one search; it means nothing across searches.
	Score float64 `json:"score"`
	// Snippet is the line that matched best, and Line its number in the file, or 0 if it has none.
	Snippet string `json:"snippet"`
	Line    int    `json:"line"`
	// Marks are the parts of Snippet that matched.
	Marks []Span `json:"-"`
	// Fix is the start of the note's Fix section.
	Fix string `json:"fix"`
	// Verdict is "confirmed" for the note that someone last confirmed for the query's failure, and "rejected"
	// for one that was rejected.
	Verdict string `json:"verdict,omitempty"`
}

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// Find searches the index as it is; call importer.Sync first to bring it level with the files.
// No text is an error.
func Find(ctx context.Context, ix *db.Index, query Query) (result Result, err error) {
	if isBlank(query.Text) {
		hits := []Hit{}
		result, err = List(ctx, ix, query, func(hit Hit) { hits = append(hits, hit) })
		result.Hits = hits
		return result, err
	}
	err = index.Read(ctx, ix, func(tx index.Tx) error {
		result, err = find(tx, query, &fitted)
		return err
	})
	return result, err
}

func find(tx index.Tx, request Query, m *model) (Result, error) {
	limit := request.Limit
	if limit <= 0 {
		limit = defaultLimit
	}
	if request.Output == nil {
		request.Output = output.Read(request.Text)
	}
	s, err := newSearcher(tx, request)
	if err != nil {
		return Result{}, err
	}
	ranked, total, err := s.shortlist(limit)
	if err != nil {
		return Result{}, err
	}
	said, err := s.verdicts(request)
	if err != nil {
		return Result{}, err
	}
	if ranked, err = s.addConfirmed(said, ranked); err != nil {
		return Result{}, err
	}
	m.order(ranked)
	ranked, verdict := m.decide(s.query, said, ranked)
	result := Result{
		Total: max(total, min(len(ranked), limit)), Hits: []Hit{}, Confident: verdict.confident, Close: verdict.close,
		Odds: verdict.odds, Matched: verdict.matched,
		Rejected: said.against(),
		Failure:  s.query.failure, Differs: verdict.differs, Also: verdict.also,
	}
	result.Echoed = s.query.echoed(ranked)
	shown := keepLiterals(ranked, limit)
	for _, match := range shown {
		hit, err := s.hit(match)
		if err != nil {
			return Result{}, err
		}
		if said.say(false, match) {
			hit.Verdict = "rejected"
		} else if match == shown[0] && said.say(true, match) {
			hit.Verdict = "confirmed"
		}
		result.Hits = append(result.Hits, hit)
	}
	if request.Explain {
		result.Explanation = s.query.explain(m, shown, verdict)
	}
	return result, nil
}

// keepLiterals cuts ranked to limit. Below the first hit, a document that holds the text as
// written is never dropped for one that does not: grep would have shown it.
func keepLiterals(ranked []*match, limit int) []*match {
	if len(ranked) <= limit {
		return ranked
	}
	shown := slices.Clone(ranked[:limit])
	for _, m := range ranked[limit:] {
		if !m.literal {
			continue
		}
		for at := limit - 1; at > 0; at-- {
			if !shown[at].literal {
				shown = append(slices.Delete(shown, at, at+1), m)
				break
			}
		}
	}
	return shown
}
