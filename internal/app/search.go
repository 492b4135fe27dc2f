// Package app composes what spans subjects, and lists the operations that agents may call.
package app

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/op"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/shelf"
	"fieldnotes/internal/store"
)

// Hit is a search hit, with what other subjects know of it.
type Hit struct {
	find.Hit
	Patch *PatchState `json:"patch,omitempty"`
	// Unclassified marks included Markdown whose status and type are only the defaults.
	Unclassified bool `json:"-"`
}

// Answer is what a search found.
type Answer struct {
	find.Answer
	Hits []Hit `json:"notes"`
	// More tells an agent how to get what did not fit its reply.
	More string `json:"more,omitempty"`
}

// Search answers a query, or lists the store if there is none.
func Search(ctx context.Context, s *store.Store, request find.Request) (Answer, error) {
	found, err := find.Search(ctx, s, request)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Answer: found, Hits: make([]Hit, len(found.Hits))}
	survey := patches.NewSurvey(ctx, s)
	ownNotes := filepath.Join(s.Dir, kind.NotesFolder) + string(filepath.Separator)
	for i, hit := range found.Hits {
		answer.Hits[i].Hit = hit
		answer.Hits[i].Unclassified = note.AreDefaults(hit.Type, hit.Status) && !strings.HasPrefix(hit.Path, ownNotes)
		if hit.Kind == kind.Note && hit.Type == note.TypePatch {
			answer.Hits[i].Patch = patchState(survey, hit.Path)
		}
	}
	if answer.Confident && len(answer.Hits) > 0 {
		answer.Hits[0].standInForFix()
	}
	return answer, nil
}

// standInForFix gives a note that has neither a fix nor a summary of the fault the text after its quoted error.
func (hit *Hit) standInForFix() {
	if hit.Kind != kind.Note || hit.Fix != "" || (hit.Summary != "" && hit.Section == "") {
		return
	}
	n, err := shelf.File{Root: &kind.Root{Dir: filepath.Dir(hit.Path)}, Rel: filepath.Base(hit.Path)}.Read()
	if err != nil {
		return // the hit is still right, and names the file
	}
	// Without a refresh the file may have changed since it was indexed, and the line may be another fault's.
	if section, _ := n.SectionAt(hit.Line); section.Heading == hit.Section {
		hit.Fix = n.TextAfterQuote(hit.Line)
	}
}

const maxToolHits = 50

type searchInput struct {
	Query string `json:"query,omitempty" jsonschema:"the error or log as it is, or a few words; empty lists the newest"`
	Limit *int   `json:"limit,omitempty" jsonschema:"1 to 50, default 10"`
	find.Filters
}

func searchTool(ctx context.Context, s *store.Store, in searchInput) (Answer, error) {
	request := find.Request{Filters: in.Filters, Query: in.Query, Limit: 10}
	if in.Limit != nil {
		request.Limit = *in.Limit
	}
	if request.Limit < 1 || request.Limit > maxToolHits {
		return Answer{}, fmt.Errorf("the limit is %d; give 1 to %d", request.Limit, maxToolHits)
	}
	answer, err := Search(ctx, s, request)
	if err != nil || op.Fits(answer) {
		return answer, err
	}
	const mostProblems, mostTags, longestText = 3, 10, 200
	answer.Problems = answer.Problems[:min(len(answer.Problems), mostProblems)]
	for i, line := range answer.Failure {
		answer.Failure[i] = plain.Shorten(line, longestText)
	}
	for i := range answer.Hits {
		hit := &answer.Hits[i]
		hit.Summary, hit.Tags = plain.Shorten(hit.Summary, longestText), hit.Tags[:min(len(hit.Tags), mostTags)]
		if i > 0 {
			hit.Fix = plain.Shorten(hit.Fix, longestText)
		}
	}
	return op.Largest(len(answer.Hits), func(n int) Answer {
		cut := answer
		cut.Hits = answer.Hits[:n]
		cut.More = fmt.Sprintf("%d of %d hits are shown, shortened to fit; narrow the query or add a filter, and read a note whole with fieldnote_get", n, answer.Total)
		return cut
	}), nil
}
