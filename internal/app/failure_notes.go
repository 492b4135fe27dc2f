package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/note"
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
	switch {
	case r.Change != nil:
		summary = "It works " + r.Change.Words() + "."
	case len(r.Steps) > 0:
		summary = "It passed after: " + strings.Join(r.Remedy(), "; ")
	case strings.TrimSpace(draft.Body) == "":
		ws.Warnf("no remedy is known for this failure, so the note's Fix is empty; `fieldnotes edit` opens it")
	}
	draft.Title = cmp.Or(draft.Title, r.Title())
	draft.Summary = cmp.Or(draft.Summary, plain.Shorten(summary, note.MaxSummary))
	draft.Body, draft.Failure = r.NoteBody(draft.Body), r.ID
	return nil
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
	if err != nil {
		return gone, err
	}
	// Also with none left, since an earlier run may have been stopped here.
	return gone, find.Purge(ctx, ws, ws.FailuresDir())
}
