package app

import (
	"context"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Overview is the store at a glance.
type Overview struct {
	Store  string `json:"store"`
	Exists bool   `json:"exists"`
	Notes  int    `json:"notes"`
	AI     bool   `json:"ai"`
	// Verdict sums up the live patches, and Status is the worst of theirs.
	Verdict string       `json:"verdict"`
	Status  patch.Status `json:"status"`
	find.Census
	KeepsFailures bool `json:"keeps_failures"`
	// NeedsNote is the failure of this project that most needs a note, if any does.
	NeedsNote *failed.Summary `json:"needs_note,omitempty"`
}

// GatherOverview returns the overview.
func GatherOverview(ctx context.Context, ws *workspace.Workspace) (Overview, error) {
	census, err := find.Count(ctx, ws)
	if err != nil {
		return Overview{}, err
	}
	on, err := ws.AI()
	if err != nil {
		ws.Warnf("%v", err)
	}
	report := patches.NoPatches()
	if census.Types[note.TypePatch] > 0 { // spares other stores a reading of every note
		if report, err = patches.NewSurvey(ctx, ws).Verdicts(); err != nil {
			report.Verdict, report.Status = err.Error(), patch.Unknown
		}
	}
	return Overview{
		ws.Dir, ws.Exists(), census.Kinds[records.Note], on, report.Verdict, report.Status, census,
		failures.Keeps(ws), failures.Neediest(ws, failures.RecurringHere(ws)),
	}, nil
}
