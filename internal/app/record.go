package app

import (
	"context"
	"slices"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// NewNote is a request to record a note.
type NewNote struct {
	notes.Input
	PatchInput
	User    bool   `json:"user,omitempty" jsonschema:"for every project: a tool's fault"`
	Failure string `json:"failure,omitempty" jsonschema:"draft from this failure's id, or last. Else give title and summary"`
	// AllowSecret is the operator's to set, never an agent's.
	AllowSecret bool `json:"-"`
	// LeftOut are steps of the failure's remedy that the note is not to have.
	LeftOut []failed.Step `json:"-"`
}

// Recorded says where a new note went, and which older ones are close to it.
type Recorded struct {
	notes.Created
	Similar []Similar `json:"similar"`
	// Duplicates pairs it with each older note that quotes the same failure.
	Duplicates []notes.Duplicates `json:"duplicates"`
	Patch      *PatchState        `json:"patch,omitempty"`
}

// Similar is a note that may be about the same thing.
type Similar struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	Store  string `json:"store"`
}

// Prepare checks a request and returns what Record would write.
func Prepare(ctx context.Context, ws *workspace.Workspace, request NewNote) (notes.Draft, error) {
	draft := notes.Draft{Input: request.Input, AllowSecret: request.AllowSecret, User: request.User}
	home, err := draft.Home(ws)
	if err != nil {
		return draft, err
	}
	if request.Failure != "" {
		if err := fillFromFailure(ws, home, &draft, request.Failure, request.LeftOut); err != nil {
			return draft, err
		}
	}
	if err := addPatch(ctx, home, &draft, request.PatchInput); err != nil {
		return draft, err
	}
	return draft, draft.Check(home)
}

// Record writes a note, then looks for similar ones as best it can: a write never depends on the index.
func Record(ctx context.Context, ws *workspace.Workspace, draft notes.Draft) (Recorded, error) {
	home, err := draft.Home(ws)
	if err != nil {
		return Recorded{}, err
	}
	created, err := notes.Create(ctx, home, draft)
	if err != nil {
		return Recorded{}, err
	}
	listed, wait := notes.RefreshCatalogue(ctx, home)
	defer wait()
	if draft.Failure != "" {
		// A caller who was told of an error would write the note again.
		if err := failures.MadeInto(ctx, ws, draft.Failure, created.ID); err != nil {
			ws.Warnf("the note is written, but the failure %s was not marked: %v", draft.Failure, err)
		}
	}
	if home != ws && ws.Stores().Joined() == nil {
		ws.Warnf("the note is in your own store, which is not searched together with %s", ws.Dir)
		ws = home
	}
	recorded := Recorded{Created: created, Similar: []Similar{}}
	recorded.Patch = patchState(patches.NewSurvey(ctx, home), created.File)
	if recorded.Patch != nil && len(draft.Companions) == 0 {
		ws.Warnf("this patch has no signs, so every check calls it UNKNOWN; write %s, or register it from a diff", records.Stem(created.File)+records.ChecksSuffix)
	}
	if recorded.Patch != nil {
		patches.NewSurvey(ctx, home.RememberTree(ctx)).Registered(patches.Leave{AllowSecret: draft.AllowSecret}, created.ID)
	}
	const mostSimilar, closeEnough = 3, 0.4
	const mostHits = 10 // one file may give several
	text := draft.Title + "\n" + draft.Summary + "\n" + draft.Body
	request := find.Request{Filters: find.Filters{Kind: records.Note}, Query: text, Limit: mostHits, AfterWrite: listed}
	answer, err := find.Search(ctx, ws, request)
	if err != nil {
		ws.Warnf("the note is written, but similar ones could not be looked for: %v", err)
	}
	// The new note is its own best hit, which gives the scale for the others.
	for _, hit := range answer.Hits {
		isListed := slices.ContainsFunc(recorded.Similar, func(s Similar) bool {
			return s.ID == hit.ID && s.Store == hit.Store
		})
		isNew := hit.Path != created.File && !isListed
		if isNew && hit.Score >= closeEnough*answer.Hits[0].Score && len(recorded.Similar) < mostSimilar {
			recorded.Similar = append(recorded.Similar, Similar{hit.ID, hit.Title, hit.Status, hit.Store})
		}
	}
	recorded.Duplicates = duplicatesOf(ctx, ws, created)
	return recorded, nil
}
