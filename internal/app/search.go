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
}

// Search answers a query, or lists the store if there is none.
func Search(ctx context.Context, ws *workspace.Workspace, request find.Request) (Answer, error) {
	request.Verdicts = append(request.Verdicts, localVerdicts(ws, request.Query)...)
	found, err := find.Search(ctx, ws, request)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Answer: found, Hits: make([]Hit, len(found.Hits))}
	surveys := map[string]*patches.Survey{}
	var recalls map[string]*failures.Recalls
	if request.Query == "" {
		recalls = failures.AllRecalls(ws)
	}
	for i, hit := range found.Hits {
		holder := ws.Holder(hit.Store)
		ownNotes := holder.Path(records.NotesFolder) + string(filepath.Separator)
		answer.Hits[i] = Hit{Hit: hit, Joined: holder != ws, Ref: notes.Ref(ws, hit.Store, hit.ID)}
		answer.Hits[i].Recalled = recalls[hit.Path]
		answer.Hits[i].Unclassified = note.AreDefaults(hit.Type, hit.Status) && !strings.HasPrefix(hit.Path, ownNotes)
		if hit.Kind == records.Note && hit.Type == note.TypePatch {
			if surveys[hit.Store] == nil {
				surveys[hit.Store] = patches.NewSurvey(ctx, holder)
			}
			answer.Hits[i].Patch = patchState(surveys[hit.Store], hit.Path)
		}
	}
	if answer.Confident && len(answer.Hits) > 0 {
		answer.Hits[0].standInForFix()
	}
	return answer, nil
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

// Differences words the names in which the first hit and the query differ, or returns "".
func (a Answer) Differences() string {
	var parts []string
	for _, d := range a.Differs {
		parts = append(parts, secret.Excerpt(d.Query, 60)+" here, "+secret.Excerpt(d.Note, 60)+" in the note")
	}
	return strings.Join(parts, "; ")
}
