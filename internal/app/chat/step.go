package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/failure"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Advice is what to tell whoever ran a command.
type Advice struct {
	failures.Outcome
	// Answer has one hit if a note is sure or close, and otherwise none.
	Answer app.Answer
	// Offer is nil unless no note is sure, and a fixed failure is.
	Offer *failures.Offer
}

// AfterStep is the one entry for a command that has ended and for files that were written. It keeps what
// the step tells of a failure, and looks for a note or an earlier remedy until ctx ends. where is what ws
// was opened with. The Advice holds even with an error.
func AfterStep(ctx context.Context, ws *workspace.Workspace, where workspace.Options, step failures.Event) (Advice, error) {
	// The failure is kept first, so that a cold index cannot cost it.
	outcome, keepErr := failures.Observe(ctx, ws, step)
	if keepErr != nil {
		keepErr = fmt.Errorf("the failure was not kept: %w", keepErr)
	}
	if outcome.Ask != "" && !memoryOf(ctx, ws, step.Chat).isNews("asked for a note") {
		outcome.Ask = ""
	}
	hasFailed := outcome.ID != "" || step.MayHaveFailed()
	if !hasFailed || step.By == failures.Hook && !ws.Exists() {
		return Advice{Outcome: outcome}, keepErr
	}
	advice, err := inBackground(func() (Advice, error) { return recall(ctx, ws, step, outcome) })(ctx)
	if err != nil && ctx.Err() != nil {
		err = reindexLater(ws, where)
	}
	advice.Outcome = outcome
	return advice, errors.Join(keepErr, err)
}

// Learn is AfterStep for the steps of past chats, each chat's in their order. It looks for nothing and
// tells nothing. Of the chats that are ongoing, more steps may follow in a later call.
func Learn(ctx context.Context, ws *workspace.Workspace, steps []failures.Event, ongoing ...string) (failures.Learnt, error) {
	return failures.Learn(ctx, ws, steps, ongoing...)
}

// recall looks for the note, or else the remedy, of a step that has failed.
func recall(ctx context.Context, ws *workspace.Workspace, e failures.Event, outcome failures.Outcome) (advice Advice, err error) {
	query := failure.Digest(e.Output)
	if strings.TrimSpace(query) == "" {
		return advice, nil
	}
	request := find.Request{Filters: find.Filters{Kind: records.Note}, Query: query, Limit: 1}
	answer, err := app.Search(ctx, ws, request)
	if err != nil {
		return advice, fmt.Errorf("no note was looked for: %w", err)
	}
	hasFailed := outcome.ID != "" || e.Exit != nil
	if !answer.Confident && hasFailed && failures.Offers(ws) {
		advice.Offer, err = remedy(ctx, ws, e, request, &answer)
	}
	if answer.Confident || answer.Close {
		advice.Answer = answer
	}
	if answer.Confident {
		err = failures.Recalled(ctx, ws, outcome.ID, answer.Hits[0].ID, answer.Hits[0].Path)
	}
	return advice, err
}

// remedy looks for a fixed failure that is sure. If a note was made of that and can be reached from
// here, the note becomes the answer instead.
func remedy(
	ctx context.Context, ws *workspace.Workspace, e failures.Event, forNotes find.Request, answer *app.Answer,
) (*failures.Offer, error) {
	forNotes.NoRefresh = true
	forFailures := forNotes
	forFailures.Kind = records.Failure
	found, err := app.Search(ctx, ws, forFailures)
	if err != nil || !found.Confident {
		return nil, err
	}
	id := found.Hits[0].ID
	if note := failures.NoteMadeOf(ws, id); note != "" {
		forNotes.Verdicts = []find.Verdict{{ID: note, Confirmed: true}}
		noted, err := app.Search(ctx, ws, forNotes)
		if err != nil || noted.Confident {
			*answer = noted
			return nil, err
		}
	}
	var differs []string
	for _, d := range found.Differs {
		differs = append(differs, secret.Excerpt(d.Query, 40)+" now, "+secret.Excerpt(d.Note, 40)+" then")
	}
	offer := failures.OfferOf(ws, e, id, strings.Join(differs, "; "))
	if offer == nil || !memoryOf(ctx, ws, e.Chat).mayOffer(id) {
		return nil, nil
	}
	return offer, nil
}

// mayOffer lets a chat hear each remedy once, and three at most.
func (m memory) mayOffer(id string) bool {
	return m.isNews("offered "+id) && (m.isNews("offer 1") || m.isNews("offer 2") || m.isNews("offer 3"))
}
