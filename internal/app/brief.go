package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Brief is what to know on resuming work, on the whole or on one file.
type Brief struct {
	Path string `json:"path,omitempty"`
	// Patches are those that are not OK, or for a file all that it carries.
	Patches []patches.Result `json:"patches"`
	Reviews []OpenReview     `json:"reviews"`
	// Boxes are those that are ready, begun, flagged or waiting for an answer, or for a file its owners.
	Boxes []BriefBox `json:"boxes"`
	// Decisions are the last few, newest first.
	Decisions []journal.Record `json:"decisions"`
	// Recurring are the failures that keep coming back in this project, with their remedies.
	Recurring []failures.Recurring `json:"recurring,omitempty"`
	// NeedsNote is the failure of this project that most needs a note, if any does.
	NeedsNote *failed.Summary `json:"needs_note,omitempty"`
	// Problems says what could not be read, so that silence means all is well.
	Problems []string `json:"problems"`
	// Unfinished says that time ran out before every note was read, as it would not with a fresh index.
	Unfinished bool `json:"-"`
}

// OpenReview is a review note that waits for an answer.
type OpenReview struct {
	Target string `json:"target"`
	ID     string `json:"id"`
	Text   string `json:"text"`
}

// BriefBox is a box of the plan.
type BriefBox struct {
	ID      string      `json:"id"`
	Label   string      `json:"label"`
	Kind    plan.Kind   `json:"kind"`
	Status  plan.Status `json:"status"`
	Ready   bool        `json:"ready"`
	Removed bool        `json:"removed"`
	Flag    string      `json:"flag,omitempty"`
}

// GatherBrief gathers the brief for a chat, or for the file at the absolute path. Either may be empty.
// It writes nothing.
func GatherBrief(ctx context.Context, ws *workspace.Workspace, chat, path string) (Brief, error) {
	if err := ws.Readable(); err != nil {
		return Brief{}, err
	}
	b := Brief{path, []patches.Result{}, []OpenReview{}, []BriefBox{}, []journal.Record{}, nil, nil, []string{}, false}
	if path == "" {
		b.Recurring = failures.RecurringHere(ws)
		b.NeedsNote = failures.Neediest(ws, b.Recurring)
	}
	survey := patches.NewSurvey(ctx, ws)
	for _, err := range []error{b.addPatches(survey), b.addReviews(ws), b.addBoxes(ctx, ws, chat), b.addDecisions(ctx, ws)} {
		if err != nil {
			b.Problems = append(b.Problems, err.Error())
		}
	}
	return b, ctx.Err()
}

func (b *Brief) addPatches(survey *patches.Survey) error {
	if b.Path != "" {
		carried, err := survey.Targeting(b.Path)
		b.Patches = append(b.Patches, carried...)
		return err
	}
	report, err := survey.Verdicts()
	b.Unfinished = errors.Is(err, patches.ErrUnfinished)
	b.Patches = append(b.Patches, slices.DeleteFunc(report.Patches, func(r patches.Result) bool { return r.Status == patch.OK })...)
	return err
}

func (b *Brief) addReviews(ws *workspace.Workspace) error {
	if b.Path != "" {
		err := b.addOpenNotes(ws, b.Path)
		if _, damaged := errors.AsType[fault.Problem](err); damaged {
			return err
		}
		return nil // most files are nothing that could be reviewed
	}
	waiting, err := reviews.Waiting(ws)
	for _, problem := range waiting.Problems {
		b.Problems = append(b.Problems, problem.Error())
	}
	for _, file := range waiting.Files {
		err = errors.Join(err, b.addOpenNotes(ws, file.Target))
	}
	return err
}

func (b *Brief) addOpenNotes(ws *workspace.Workspace, target string) error {
	review, err := reviews.Get(ws, target)
	for _, n := range review.Notes {
		if n.IsOpen() {
			b.Reviews = append(b.Reviews, OpenReview{review.Target, n.ID, n.Text})
		}
	}
	return err
}

func (b *Brief) addBoxes(ctx context.Context, ws *workspace.Workspace, chat string) error {
	followed, err := plans.Follow(ws, chat)
	if followed == nil {
		return err
	}
	view, err := followed.Compared(ctx)
	for _, box := range view.Boxes {
		ready := view.Plan.IsReady(box)
		matters := ready || box.IsFlagged() || box.IsOpenQuestion() || (box.IsStep() && (box.Status == plan.Doing || box.Status == plan.Failed))
		if b.Path != "" {
			matters = followed.Owns(box, b.Path)
		}
		if matters {
			b.Boxes = append(b.Boxes, BriefBox{box.ID, box.Label, box.Kind, box.Status, ready, box.Removed, box.Flag})
		}
	}
	return err
}

func (b *Brief) addDecisions(ctx context.Context, ws *workspace.Workspace) error {
	const searched, most = 500, 3
	recent, err := journals.Recent(ctx, ws, searched)
	for _, record := range slices.Backward(recent) {
		concerned := b.Path == "" || strings.Contains(record.Text+" "+record.Effect, filepath.Base(b.Path))
		if record.Type == "decision" && concerned && len(b.Decisions) < most {
			b.Decisions = append(b.Decisions, record)
		}
	}
	return err
}

// Lines words the brief, with at most so many lines for each subject.
func (b Brief) Lines(most int) []string {
	var needed []string
	if b.NeedsNote != nil {
		needed = append(needed, failures.NeedLine(*b.NeedsNote))
	}
	return slices.Concat(
		linesOf(b.Patches, most, "patches", patches.Result.Line),
		linesOf(b.Reviews, most, "open review notes", func(r OpenReview) string {
			return fmt.Sprintf("review note %s on %s: %s", secret.Excerpt(r.ID, 40), secret.Excerpt(r.Target, 120), secret.Excerpt(r.Text, 120))
		}),
		linesOf(b.Boxes, most, "boxes", BriefBox.line),
		linesOf(b.Decisions, most, "decisions", func(r journal.Record) string { return "decision: " + secret.Excerpt(r.Text, 160) }),
		linesOf(b.Recurring, most, "recurring failures", failures.Recurring.Line),
		needed,
		linesOf(b.Problems, most, "problems", func(problem string) string { return "problem: " + secret.Excerpt(problem, 300) }),
	)
}

func linesOf[T any](items []T, most int, plural string, line func(T) string) (lines []string) {
	for _, item := range items[:min(len(items), most)] {
		lines = append(lines, line(item))
	}
	if len(items) > most {
		lines = append(lines, fmt.Sprintf("… %d %s in all", len(items), plural))
	}
	return lines
}

func (b BriefBox) line() string {
	state := string(b.Status)
	switch {
	case b.Removed:
		state = "removed"
	case b.Kind == plan.Drift:
		state = "drift"
	case b.Kind == plan.Question && b.Status != plan.Done:
		state = "an open question"
	case b.Ready && b.Status == plan.Todo:
		state = "ready"
	}
	if b.Flag != "" {
		state += " and flagged"
	}
	return fmt.Sprintf("box %s is %s: %s", b.ID, state, secret.Excerpt(b.Label, 120))
}
