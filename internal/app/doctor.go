package app

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Diagnosis is the state of everything. Its Verdict covers more than the patches; its Status is theirs.
type Diagnosis struct {
	patches.Report
	// Healthy says that nothing below needs the operator.
	Healthy bool           `json:"healthy"`
	Store   string         `json:"store"`
	Notes   int            `json:"notes"`
	Kinds   map[string]int `json:"kinds"`
	// Uncovered lists the edits that no patch covers; Unwatched says why a tree could not be asked for them.
	Uncovered []patches.Edit `json:"uncovered"`
	Unwatched []string       `json:"unwatched"`
	Lint      Linted         `json:"lint"`
	Index     find.Health    `json:"index"`
	// Doubted lists the notes whose fix has failed, or keeps being passed over.
	Doubted []Doubted `json:"doubted"`
	// LeftOut lists what the included folders hold that is not searched.
	LeftOut []records.LeftOut `json:"left_out"`
	// Plans and OpenReviews are work in progress: only a failed or flagged box is unhealthy.
	Plans       []plans.Summary `json:"plans"`
	OpenReviews int             `json:"open_reviews"`
}

// Doctor examines the patches, the trees, the files and the index. It writes nothing in the store.
func Doctor(ctx context.Context, ws *workspace.Workspace) (Diagnosis, error) {
	survey := patches.NewSurvey(ctx, ws)
	report, err := survey.Check("")
	if err != nil {
		return Diagnosis{}, err
	}
	d := Diagnosis{Report: report, Store: ws.Dir}
	var census find.Census
	var examining errgroup.Group
	examining.Go(func() (err error) {
		defer fault.Recover(&err)
		census, d.Index, err = find.Examine(ctx, ws)
		return err
	})
	d.Uncovered, d.Unwatched = survey.Uncovered(report)
	d.LeftOut, d.Doubted = records.Omitted(ws.NoteRoots()), doubtedNotes(ws)
	d.Lint, err = lint(ctx, ws, survey, secret.Known{})
	if err = cmp.Or(err, examining.Wait()); err != nil {
		return Diagnosis{}, err
	}
	d.Notes, d.Kinds = census.Kinds[records.Note], census.Kinds
	listed, err := plans.List(ctx, ws)
	if err != nil {
		return Diagnosis{}, err
	}
	d.Plans, d.OpenReviews = listed.Plans, census.OpenReviews
	d.Healthy, d.Verdict = true, allIsWell+report.Verdict
	if d.Counts.OK != d.Checked || d.Absent != nil {
		d.Healthy, d.Verdict = false, needsAttention+report.Verdict
	}
	for _, concern := range d.concerns() {
		d.Concern(concern)
	}
	return d, nil
}

const allIsWell, needsAttention = "All is well: ", "Needs attention: "

// Concern adds to the verdict something that needs the operator.
func (d *Diagnosis) Concern(concern string) {
	if d.Healthy {
		d.Healthy, d.Verdict = false, needsAttention+strings.TrimPrefix(d.Verdict, allIsWell)
	}
	d.Verdict += "; " + concern
}

// concerns names what needs the operator, other than patches.
func (d Diagnosis) concerns() (concerns []string) {
	if len(d.Uncovered) > 0 {
		concerns = append(concerns, plain.Count(len(d.Uncovered), "unregistered edit"))
	}
	if d.Lint.Errors > 0 {
		concerns = append(concerns, plain.Count(d.Lint.Errors, "lint error"))
	}
	if len(d.Doubted) > 0 {
		concerns = append(concerns, plain.Count(len(d.Doubted), "note")+" that did not help")
	}
	failed, flagged := 0, 0
	for _, plan := range d.Plans {
		failed, flagged = failed+len(plan.Failed), flagged+len(plan.Flagged)
	}
	if failed > 0 {
		concerns = append(concerns, plain.Count(failed, "failed box"))
	}
	if flagged > 0 {
		concerns = append(concerns, plain.Count(flagged, "changed check")+" to accept")
	}
	if !d.Index.Healthy {
		concerns = append(concerns, "trouble with the index")
	}
	return concerns
}

// Changes is the result of a scheduled run: the state now, and what is new in it.
type Changes struct {
	patches.Report
	Changes []patches.Event `json:"changes"`
}

// Watch is the scheduled run. It reindexes, checks, and adds what has changed to the history.
func Watch(ctx context.Context, ws *workspace.Workspace) (Changes, error) {
	if err := ws.Readable(); err != nil {
		return Changes{}, err
	}
	// A lost patch has to be reported whatever has become of the index.
	if _, err := find.Reindex(ctx, ws, false); err != nil {
		ws.Warnf("the index was not refreshed: %v", err)
	}
	survey := patches.NewSurvey(ctx, ws)
	report, err := survey.Check("")
	if err != nil {
		return Changes{}, err
	}
	edits, _ := survey.Uncovered(report)
	return Changes{report, survey.Remember(report, edits)}, nil
}
