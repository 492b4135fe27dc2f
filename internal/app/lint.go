package app

import (
	"cmp"
	"context"
	"slices"

	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Linted is what lint found.
type Linted struct {
	// Checked counts the notes.
	Checked  int             `json:"checked"`
	Errors   int             `json:"errors"`
	Warnings int             `json:"warnings"`
	Problems []fault.Problem `json:"problems"`
	// Duplicates groups the notes that quote the same failure. Each is among the warnings too.
	Duplicates []notes.Duplicates `json:"duplicates"`
}

// Lint checks every record of the store, from the files. Unlike the doctor, it also reads every note for the values
// of this machine's secrets, which no index may remember.
func Lint(ctx context.Context, ws *workspace.Workspace) (Linted, error) {
	return lint(ctx, ws, patches.NewSurvey(ctx, ws), ws.Secrets())
}

func lint(ctx context.Context, ws *workspace.Workspace, survey *patches.Survey, known secret.Known) (Linted, error) {
	if err := ws.Readable(); err != nil {
		return Linted{}, err
	}
	ofNotes, err := notes.Lint(ctx, ws, known)
	if err != nil {
		return Linted{}, err
	}
	ofPatches, err := survey.Lint()
	if err != nil {
		return Linted{}, err
	}
	found := slices.Concat(ofNotes.Problems, ofPatches, reviews.Lint(ws), journals.Lint(ws), plans.Lint(ws))
	linted := Linted{Checked: ofNotes.Checked, Duplicates: ofNotes.Duplicates}
	linted.Problems = append([]fault.Problem{}, found...)
	slices.SortStableFunc(linted.Problems, func(a, b fault.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	for _, finding := range linted.Problems {
		if finding.Severity == fault.Error {
			linted.Errors++
		} else {
			linted.Warnings++
		}
	}
	return linted, nil
}
