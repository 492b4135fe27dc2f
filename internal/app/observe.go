package app

import (
	"context"
	"errors"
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
		return advice, err
	}
	if answer.Confident || answer.Close {
		advice.Answer = answer
	}
	if answer.Confident {
		return advice, failures.Recalled(ctx, ws, outcome.ID, answer.Hits[0].ID, answer.Hits[0].Path)
	}
	if !failures.Offers(ws) {
		return advice, nil
	}
	request.Kind, request.NoRefresh = records.Failure, true
	if answer, err = Search(ctx, ws, request); err == nil && answer.Confident {
		var differs []string
		for _, d := range answer.Differs {
			differs = append(differs, secret.Excerpt(d.Query, 40)+" now, "+secret.Excerpt(d.Note, 40)+" then")
		}
		advice.Offer = failures.OfferOf(ctx, ws, e, answer.Hits[0].ID, strings.Join(differs, "; "))
	}
	return advice, err
}
