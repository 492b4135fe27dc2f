package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Advice is what to tell whoever ran a command.
type Advice struct {
	failures.Outcome
	// Answer has one hit if a note is sure or close, and otherwise none.
	Answer Answer
	// Offer is nil unless no note is sure, and a fixed failure is.
	Offer *failures.Offer
}

// Observe is the one entry for all that see commands and edits as they happen. It keeps what the
// event tells of a failure, and looks for a note or an earlier remedy. The Advice holds even with an error.
func Observe(ctx context.Context, ws *workspace.Workspace, e failures.Event) (Advice, error) {
	outcome, keepErr := failures.Observe(ctx, ws, e)
	advice, err := Advise(ctx, ws, e, outcome, e.Output)
	if keepErr != nil {
		keepErr = fmt.Errorf("the failure was not kept: %w", keepErr)
	}
	return advice, errors.Join(keepErr, err)
}

// Advise is the second half of Observe, for a door that cannot wait long for the index. It searches
// for query, which is the event's output or a part of it.
func Advise(
	ctx context.Context, ws *workspace.Workspace, e failures.Event, outcome failures.Outcome, query string,
) (advice Advice, err error) {
	advice.Outcome = outcome
	if outcome.ID == "" && !e.MayHaveFailed() || strings.TrimSpace(query) == "" {
		return advice, nil
	}
	request := find.Request{Filters: find.Filters{Kind: records.Note}, Query: query, Limit: 1}
	answer, err := Search(ctx, ws, request)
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
	ctx context.Context, ws *workspace.Workspace, e failures.Event, forNotes find.Request, answer *Answer,
) (*failures.Offer, error) {
	forNotes.NoRefresh = true
	forFailures := forNotes
	forFailures.Kind = records.Failure
	found, err := Search(ctx, ws, forFailures)
	if err != nil || !found.Confident {
		return nil, err
	}
	id := found.Hits[0].ID
	if note := failures.NoteMadeOf(ws, id); note != "" {
		forNotes.Verdicts = []find.Verdict{{ID: note, Confirmed: true}}
		noted, err := Search(ctx, ws, forNotes)
		if err != nil || noted.Confident {
			*answer = noted
			return nil, err
		}
	}
	var differs []string
	for _, d := range found.Differs {
		differs = append(differs, secret.Excerpt(d.Query, 40)+" now, "+secret.Excerpt(d.Note, 40)+" then")
	}
	return failures.OfferOf(ctx, ws, e, id, strings.Join(differs, "; ")), nil
}
