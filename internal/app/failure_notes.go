package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// fillFromFailure completes a draft for the store home with what was kept of a failure. The draft's own body ends the fix.
func fillFromFailure(ws, home *workspace.Workspace, draft *notes.Draft, id string, leftOut []failed.Step) error {
	r, err := failures.Get(ws, id)
	if err != nil {
		return err
	}
	r.Steps = slices.DeleteFunc(r.StepsForNote(), func(step failed.Step) bool { return slices.Contains(leftOut, step) })
	failures.Publish(home, &r.Failure)
	summary := "It failed in `" + plain.Fold(r.Command) + "`."
	if len(r.Steps) == 0 {
		r.Change = nil
	}
	if r.Change != nil {
		summary = "It works " + r.Change.Words() + "."
	} else if len(r.Steps) > 0 {
		summary = "It passed after: " + strings.Join(r.Remedy(), "; ")
	} else if strings.TrimSpace(draft.Body) == "" {
		ws.Warnf("no remedy is known for this failure, so the note's Fix is empty; `fieldnotes edit` opens it")
	}
	draft.Title = cmp.Or(draft.Title, r.Title())
	draft.Summary = cmp.Or(draft.Summary, plain.Shorten(summary, note.MaxSummary))
	draft.Body, draft.Failure = r.NoteBody(draft.Body), r.ID
	return nil
}

// Judgement is a request to say whether a note explains a failure.
type Judgement struct {
	// Note is a whole id, with #HEADING for one section.
	Note string
	// Failure is the id of a kept failure. It counts if there is no Output, and defaults to the last.
	Failure, Output string
	Confirmed       bool
}

// Judge keeps the verdict, which the next search for that failure obeys.
func Judge(ctx context.Context, ws *workspace.Workspace, j Judgement) (notes.Verdict, error) {
	shown := output.Read(j.Output)
	id, fingerprint := failures.IDFor(ws, shown), shown.Fingerprint()
	if fingerprint == "" {
		r, err := failures.Get(ws, cmp.Or(j.Failure, failures.Last))
		if err != nil {
			return notes.Verdict{}, err
		}
		if id, fingerprint = r.ID, r.Fingerprint; len(r.Lines) == 0 {
			return notes.Verdict{}, errors.New("that failure has no output by which to know it again; name another")
		}
	}
	verdict, err := notes.Judge(ctx, ws, j.Note, fingerprint, j.Confirmed)
	if err == nil && j.Confirmed {
		relate(ctx, ws, id, verdict.ID, failures.Confirmed)
	} else if err == nil {
		relate(ctx, ws, id, verdict.ID, failures.Rejected)
	}
	return verdict, err
}

// relate only warns: the note is written, and a caller told otherwise would write it again.
func relate(ctx context.Context, ws *workspace.Workspace, id, note string, how failures.Relation) {
	if err := failures.Relate(ctx, ws, id, note, how); err != nil {
		ws.Warnf("the note is written, but the failure %s was not marked: %v", id, err)
	}
}

// localVerdicts returns what was said of included files and the failure in a query.
func localVerdicts(ws *workspace.Workspace, query *output.Output) (verdicts []find.Verdict) {
	for _, v := range notes.LocalVerdicts(ws) {
		if slices.Contains(query.Fingerprints(), v.Fingerprint) {
			verdicts = append(verdicts, find.Verdict{ID: v.ID, Section: v.Section, Confirmed: v.Confirmed})
		}
	}
	return verdicts
}

// Shown is a note, with how often it has been recalled.
type Shown struct {
	notes.Shown
	Recalled *failures.Recalls `json:"recalled,omitempty"`
}

// Show reads a note, or one section of it.
func Show(ctx context.Context, ws *workspace.Workspace, id string) (Shown, error) {
	shown, err := notes.Get(ctx, ws, id)
	return Shown{shown, failures.AllRecalls(ws)[shown.Path]}, err
}

// ForgetFailures removes the failure with that id, or with "" all, from the files and from every index.
func ForgetFailures(ctx context.Context, ws *workspace.Workspace, id string) ([]string, error) {
	gone, err := failures.Forget(ctx, ws, id)
	if err != nil || len(gone) == 0 {
		return gone, err
	}
	return gone, find.Purge(ctx, ws, ws.FailuresDir())
}
