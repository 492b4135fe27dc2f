// Package app composes what spans subjects.
package app

import (
	"context"
	"path/filepath"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Hit is a search hit, with what other subjects know of it.
type Hit struct {
	find.Hit
	Patch *PatchState `json:"patch,omitempty"`
	// Recalled is set in a listing, for a note that a failed command has brought back.
	Recalled *failures.Recalls `json:"recalled,omitempty"`
	// Unclassified marks included Markdown whose status and type are only the defaults.
	Unclassified bool `json:"-"`
	// Joined marks a hit of the user's store in a project's answer.
	Joined bool `json:"-"`
	// Ref is the id by which to ask for the hit from here.
	Ref string `json:"-"`
}

// Answer is what a search found.
type Answer struct {
	find.Answer
	Hits []Hit `json:"notes"`
	// Faults are the rows of a text that has several, and MoreFaults counts those that there was no time for.
	Faults     []Fault `json:"faults,omitempty"`
	MoreFaults int     `json:"more_faults,omitempty"`
}

// Search answers a query, or lists the store if there is none.
func Search(ctx context.Context, ws *workspace.Workspace, request find.Request) (Answer, error) {
	if request.Output == nil && len(request.Query) <= find.MaxQuery {
		request.Output = output.Read(request.Query)
	}
	if request.Output != nil {
		request.Query = request.Output.Text
		request.Verdicts = append(verdictsOn(ws, request.Output.Fingerprints()), request.Verdicts...)
	}
	found, err := find.Search(ctx, ws, request)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Answer: found, Hits: make([]Hit, len(found.Hits))}
	describe := describer(ctx, ws, request)
	for i, hit := range found.Hits {
		answer.Hits[i] = describe(hit)
	}
	if answer.Confident && len(answer.Hits) > 0 {
		answer.Hits[0].standInForFix()
	}
	return answer.withFaults(ctx, ws, request)
}

// List is Search with no query, for which the hits go to sink and not into the answer.
func List(ctx context.Context, ws *workspace.Workspace, request find.Request, sink find.Sink[Hit]) (Answer, error) {
	found, err := find.List(ctx, ws, request, describingSink{sink, describer(ctx, ws, request)})
	if err != nil {
		return Answer{}, err
	}
	return Answer{Answer: found, Hits: []Hit{}}, nil
}

type describingSink struct {
	find.Sink[Hit]
	describe func(find.Hit) Hit
}

func (s describingSink) Take(hit find.Hit) { s.Sink.Take(s.describe(hit)) }

// describer returns the function that adds to a request's hits what other subjects know of them.
func describer(ctx context.Context, ws *workspace.Workspace, request find.Request) func(find.Hit) Hit {
	surveys := map[string]*patches.Survey{}
	var recalls map[string]*failures.Recalls
	if request.Query == "" {
		recalls = failures.AllRecalls(ws)
	}
	return func(found find.Hit) Hit {
		holder := ws.Stores().Holder(found.Store)
		ownNotes := holder.Path(records.NotesFolder) + string(filepath.Separator)
		hit := Hit{Hit: found, Joined: holder != ws, Ref: notes.Ref(ws, found.Store, found.ID)}
		hit.Recalled = recalls[hit.Path]
		hit.Unclassified = note.AreDefaults(hit.Type, hit.Status) && !strings.HasPrefix(hit.Path, ownNotes)
		if hit.Kind == records.Note && hit.Type == note.TypePatch {
			if surveys[hit.Store] == nil {
				surveys[hit.Store] = patches.NewSurvey(ctx, holder)
			}
			hit.Patch = patchState(surveys[hit.Store], hit.Path)
		}
		return hit
	}
}

// standInForFix gives a note that has neither a fix nor a summary of the fault the text after its quoted error.
func (hit *Hit) standInForFix() {
	if hit.Kind != records.Note || hit.Fix != "" || (hit.Summary != "" && hit.Section == "") {
		return
	}
	n, err := noteAt(hit.Path)
	if err != nil {
		return // the hit is still right, and names the file
	}
	// Without a refresh the file may have changed since it was indexed, and the line may be another fault's.
	if section, _ := n.SectionAt(hit.Line); section.Heading == hit.Section {
		hit.Fix = n.TextAfterQuote(hit.Line)
	}
}

// History says what has become of a retired note's fault.
func (hit Hit) History() string {
	n, err := noteAt(hit.Path)
	if err != nil {
		n = &note.Note{}
	}
	n.Status = hit.Status
	return secret.Excerpt(n.History(), 300)
}

// Differences words the names in which the first hit and the query differ, or returns "".
func (a Answer) Differences() string {
	var parts []string
	for _, d := range a.Differs {
		parts = append(parts, "`"+secret.Excerpt(d.Query, 60)+"` where the note has `"+secret.Excerpt(d.Note, 60)+"`")
	}
	if parts == nil {
		return ""
	}
	return "your error has " + strings.Join(parts, ", and ")
}
