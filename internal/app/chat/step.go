package chat

import (
	"context"
	"errors"
	"fmt"
	"time"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Advice is what to tell whoever ran a command.
type Advice struct {
	failures.Outcome
	// Answer has one hit if a note is sure or close, and otherwise none.
	Answer app.Answer
	// Offer is nil unless no live note is sure, and the error has a remedy.
	Offer *failures.Offer
	// Loss names the patches that have just been lost.
	Loss patches.Loss
}

// IsHistory reports whether the sure note is retired, so that its fix is no advice.
func (a Advice) IsHistory() bool { return a.Answer.Confident && note.Retired(a.Answer.Hits[0].Status) }

// AfterStep is the one entry for a command that has ended and for files that were written. It keeps what
// the step tells of a failure, and looks for a note, an earlier remedy and lost patches until ctx ends.
// where is what ws was opened with. The Advice holds even with an error.
func AfterStep(ctx context.Context, ws *workspace.Workspace, where workspace.Options, step failures.Event) (Advice, error) {
	awaitLoss := inBackground(func() (patches.Loss, error) { return patches.NewlyLost(ctx, ws) })
	reading := failures.Read(ws, step)
	// The failure is kept first, so that a cold index cannot cost it.
	outcome, keepErr := failures.Observe(ctx, ws, reading)
	if keepErr != nil {
		keepErr = fmt.Errorf("the failure was not kept: %w", keepErr)
	}
	if outcome.Ask != "" && !memoryOf(ctx, ws, step.Chat).isNews("asked for a note") {
		outcome.Ask = ""
	}
	advice := Advice{Outcome: outcome}
	var err error
	if reading.Shown != nil && (step.By != failures.Hook || ws.Exists()) {
		advice.Answer, err = inBackground(func() (app.Answer, error) { return recall(ctx, ws, reading, outcome) })(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = reindexLater(ws, where)
	}
	if (!advice.Answer.Confident || advice.IsHistory()) && reading.HasFailed() {
		if offer := failures.OfferFor(ws, reading); offer != nil && memoryOf(ctx, ws, step.Chat).mayOffer(offer.ID, step.By) {
			advice.Offer = offer
		}
	}
	var lossErr error
	advice.Loss, lossErr = awaitLoss(ctx)
	return advice, errors.Join(keepErr, err, lossErr)
}

// Learn is AfterStep for the steps of past chats, each chat's in their order. It looks for nothing and
// tells nothing. Of the chats that are ongoing, more steps may follow in a later call.
func Learn(ctx context.Context, ws *workspace.Workspace, steps []failures.Event, ongoing ...string) (failures.Learnt, error) {
	return failures.Learn(ctx, ws, steps, ongoing...)
}

// recall looks for the note on an output. Failing that, it takes the note that was made of the same
// error, if that can be reached from here.
func recall(ctx context.Context, ws *workspace.Workspace, r *failures.Reading, outcome failures.Outcome) (app.Answer, error) {
	if len(r.Shown.Lines) == 0 {
		return app.Answer{}, nil
	}
	request := find.Request{Filters: find.Filters{Kind: records.Note}, Output: r.Shown.Digest(), Limit: 1}
	answer, err := app.Search(ctx, ws, request)
	answer = answer.OfLastFault(request.Output)
	if err == nil && !answer.Confident && r.HasFailed() {
		if made := failures.NoteMadeOf(ws, r); made != "" {
			request.NoRefresh, request.Verdicts = true, []find.Verdict{{ID: made, Confirmed: true}}
			answer, err = app.Search(ctx, ws, request)
		}
	}
	switch {
	case err != nil:
		return app.Answer{}, fmt.Errorf("no note was looked for: %w", err)
	case answer.Confident && !note.Retired(answer.Hits[0].Status):
		hit := answer.Hits[0]
		return answer, failures.Recalled(ctx, ws, r, outcome.ID, failures.Note{ID: hit.ID, Path: hit.Path, Fix: hit.Fix})
	case answer.Confident, answer.Close:
		return answer, nil
	}
	return app.Answer{Faults: answer.Faults}, nil
}

// mayOffer lets an agent's chat hear each remedy once, and three at most. A person hears each once a day.
func (m memory) mayOffer(id string, to failures.Witness) bool {
	if to != failures.Hook {
		return m.isNews("offered " + id + " on " + m.ws.Now().Format(time.DateOnly))
	}
	return m.isNews("offered "+id) && (m.isNews("offer 1") || m.isNews("offer 2") || m.isNews("offer 3"))
}
