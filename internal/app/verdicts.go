package app

import (
	"cmp"
	"context"
	"errors"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/verdict"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Judgement is a request to say whether a note explains a failure.
type Judgement struct {
	// Note is an id, with #HEADING for one section.
	Note string
	// Failure is the id of a kept failure. It counts if there is no Output, and defaults to the last.
	Failure, Output string
	Confirmed       bool
}

// judgedFailure is what a Judgement is about. id is "" if the failure is not kept.
type judgedFailure struct {
	id, headline string
	fingerprints []string
}

func (j Judgement) failure(ws *workspace.Workspace) (judgedFailure, error) {
	if shown := output.Read(j.Output); shown.Fingerprint() != "" {
		headline := failures.HeadlineOf(ws, j.Output)
		return judgedFailure{failures.IDFor(ws, shown), headline, shown.Fingerprints()}, nil
	}
	r, err := failures.Get(ws, cmp.Or(j.Failure, failures.Last))
	if err != nil {
		return judgedFailure{}, err
	}
	if len(r.Lines) == 0 {
		return judgedFailure{}, errors.New("that failure has no output by which to know it again; name another")
	}
	return judgedFailure{r.ID, r.Headline, []string{r.Fingerprint}}, nil
}

// Judge keeps the verdict, which the next search for that failure obeys.
func Judge(ctx context.Context, ws *workspace.Workspace, j Judgement) (verdict.Verdict, error) {
	const longest = 160
	f, err := j.failure(ws)
	if err != nil {
		return verdict.Verdict{}, err
	}
	headline := plain.Shorten(plain.Fold(f.headline), longest)
	v, err := notes.Judge(ctx, ws, j.Note, verdict.Verdict{Fingerprint: f.fingerprints[0], Confirmed: j.Confirmed, Headline: headline})
	if err == nil {
		updateFailureNote(ctx, ws, f.id, v)
	}
	return v, err
}

// Undo takes back the latest verdict on a note. If the Judgement names a failure, it is the latest on that.
func Undo(ctx context.Context, ws *workspace.Workspace, j Judgement) (v verdict.Verdict, err error) {
	var f judgedFailure
	if j.Failure != "" || output.Read(j.Output).Fingerprint() != "" {
		if f, err = j.failure(ws); err != nil {
			return v, err
		}
	}
	if v, err = notes.Undo(ctx, ws, j.Note, f.fingerprints); err == nil {
		updateFailureNote(ctx, ws, cmp.Or(f.id, failures.IDWith(ws, v.Fingerprint)), v)
	}
	return v, err
}

// updateFailureNote gives a kept failure the note that would arrive for it, now that a verdict has come or gone.
func updateFailureNote(ctx context.Context, ws *workspace.Workspace, id string, changed verdict.Verdict) {
	r, err := failures.Get(ws, id)
	if err != nil {
		return // it is not kept
	}
	said := verdictsOn(ws, []string{changed.Fingerprint})
	if r.MadeNote != "" {
		said = append(said, find.Verdict{ID: r.MadeNote, Confirmed: true})
	}
	answer, err := find.Search(ctx, ws, find.Request{Filters: find.Filters{Kind: records.Note}, Query: r.Excerpt, Limit: 1, Verdicts: said})
	if err == nil {
		note := ""
		if answer.Confident {
			note = answer.Hits[0].ID
		}
		err = failures.Cover(ctx, ws, id, note)
	}
	if err != nil {
		ws.Warnf("the verdict is changed, but the failure %s was not marked: %v", id, err)
	}
}

// verdictsOn returns what has been said of the failure with some fingerprints, the latest first.
func verdictsOn(ws *workspace.Workspace, fingerprints []string) (verdicts []find.Verdict) {
	if len(fingerprints) == 0 {
		return nil
	}
	for _, v := range notes.VerdictsOn(ws, fingerprints) {
		verdicts = append(verdicts, find.Verdict{ID: v.ID, Section: v.Section, Store: v.Store, Confirmed: v.Confirmed})
	}
	return verdicts
}
