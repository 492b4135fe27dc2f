package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/failure"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// errIndexLate reports that a search, or the reading of notes, had to be given up. The rest of the Reaction holds.
var errIndexLate = errors.New("the index was not ready in time")

// reactor answers one event.
type reactor struct {
	Event
	ctx  context.Context
	ws   *workspace.Workspace
	chat chat
	// plan is nil if the chat has none.
	plan *plans.Followed
	step step
}

// step is the command or edit that an event reports. What takes a pass over its output is worked out once.
type step struct {
	failures.Event
	mayHaveFailed func() bool
	// query is what to search for if the command has failed.
	query func() string
}

func newStep(seen failures.Event) step {
	query := func() string { return failure.Digest(seen.Output) }
	return step{seen, sync.OnceValue(seen.MayHaveFailed), sync.OnceValue(query)}
}

// react answers an agent's event. One part's failure does not silence
// the others, so the Reaction holds even with an error.
func react(ctx context.Context, ws *workspace.Workspace, where workspace.Options, event Event) (Reaction, error) {
	if on, err := ws.AI(); err != nil || !on {
		return Reaction{}, err
	}
	chat := openChat(ctx, ws, event.Chat)
	if ws.Exists() {
		chat.situate(&event)
	}
	// Failures are kept first, so that a cold index cannot cost one. The first creates the user's store.
	var kept failures.Outcome
	var keepErr error
	seen, ok := event.observed()
	step := newStep(seen)
	if ok {
		go step.prepareRecall()
		kept, keepErr = failures.Observe(ctx, ws, seen)
	}
	if !ws.Exists() {
		return Reaction{}, keepErr
	}
	r := reactor{Event: event, ctx: ctx, ws: ws, chat: chat, step: step}
	reaction := Reaction{Notice: kept.Notice}
	var planErr, err error
	r.plan, planErr = plans.Follow(ws, event.Chat)
	planErr = errors.Join(planErr, r.followWorktree())
	switch event.Moment {
	case ChatStart:
		reaction.Context, err = r.chatStart()
	case Prompt, AfterTool:
		reaction.Context, err = r.afterStep(kept)
	case BeforeTool:
		reaction, err = r.beforeTool()
	case Stop:
		reaction.Objection, err = r.stop()
	}
	if r.plan != nil && r.plan.NeedsCatchUp() {
		planErr = errors.Join(planErr, catchUpLater(ws, where, r.plan.SessionName()))
	}
	if errors.Is(err, errIndexLate) {
		err = errors.Join(err, reindexLater(ws, where))
	}
	err = errors.Join(keepErr, planErr, err, r.deliver(&reaction))
	return reaction, err
}

// deliver masks the reaction, and holds its context back until the agent listens.
func (r reactor) deliver(reaction *Reaction) (err error) {
	const mostPostponed = 3
	reaction.Objection = plain.Text(secret.Mask(reaction.Objection))
	if r.NoContext && reaction.Notice != "" { // such an agent has no word for the person either
		reaction.Context = append(reaction.Context, "[fieldnotes] For the operator: "+reaction.Notice)
		reaction.Notice = ""
	}
	for i, text := range reaction.Context {
		if reaction.Context[i] = plain.Text(secret.Mask(text)); r.NoContext {
			err = errors.Join(err, r.chat.postpone(reaction.Context[i]))
		}
	}
	if r.NoContext {
		reaction.Context = nil
	} else if r.Moment == Prompt || r.Moment == ChatStart {
		reaction.Context = slices.Concat(r.chat.takePostponed(mostPostponed), reaction.Context)
	}
	return err
}

func (r reactor) chatStart() ([]string, error) {
	r.chat.forgetIdle()
	brief, err := app.GatherBrief(r.ctx, r.ws, r.Chat, "")
	if err != nil {
		return nil, err
	}
	var told []string
	if lines := brief.Lines(3); len(lines) > 0 {
		told = append(told, quote("Where the work stands.", lines, 3000))
	}
	edits, err := r.advance()
	if brief.Unfinished {
		err = errors.Join(err, errIndexLate)
	}
	return append(told, edits...), errors.Join(err, failures.Sweep(r.ctx, r.ws))
}

func (r reactor) beforeTool() (reaction Reaction, err error) {
	if r.plan != nil {
		if veto := r.plan.Veto(r.Writes); veto != "" {
			return Reaction{Objection: "[fieldnotes] " + shell.Runnable(veto)}, nil
		}
		err = r.noteStart()
	}
	if r.NoContext { // it hears of patches after the write
		return reaction, err
	}
	mentions, patchErr := r.mentionPatches()
	return Reaction{Context: mentions}, errors.Join(err, patchErr)
}

// afterStep searches while it updates the plan, so that neither can cost the other its time.
func (r reactor) afterStep(kept failures.Outcome) ([]string, error) {
	found := make(chan recollection, 1)
	go func() { found <- r.recall(kept) }()
	mentions, patchErr := r.mentionPatches()
	news, planErr := r.advance()
	told := slices.Concat(mentions, news)
	var result recollection
	select {
	case result = <-found:
	case <-r.ctx.Done():
		// If the search has ended, the time went to the plan and the index is not to blame.
		if result.err = r.ctx.Err(); len(found) > 0 {
			result = <-found
		}
	}
	if r.ctx.Err() != nil && result.err != nil && r.step.mayHaveFailed() {
		result.err = errIndexLate
	}
	answer := &result.Answer
	if answer.Confident && r.chat.isNews("recalled "+r.Subagent+" "+identity(&answer.Hits[0])) {
		told = slices.Insert(told, 0, recalled(r.step.Command, answer))
	}
	if result.Offer != nil {
		told = slices.Insert(told, 0, offered(result.Offer))
	}
	if kept.Ask != "" {
		told = append(told, "[fieldnotes] "+kept.Ask+" fieldnote_new takes that id as `failure`.")
	}
	return told, errors.Join(patchErr, planErr, result.err)
}

type recollection struct {
	app.Advice
	err error
}

// prepareRecall uses another core while the failure is being kept. A panic here comes again in recall.
func (s step) prepareRecall() {
	defer fault.Recover(new(error))
	if s.mayHaveFailed() {
		s.query()
		app.PrepareSearch()
	}
}

func (r reactor) recall(kept failures.Outcome) (result recollection) {
	defer fault.Recover(&result.err)
	if kept.ID != "" || r.step.mayHaveFailed() {
		result.Advice, result.err = app.Advise(r.ctx, r.ws, r.step.Event, kept, r.step.query())
	}
	return result
}

// mentionPatches says, once for each file, which patches it carries.
func (r reactor) mentionPatches() (mentions []string, err error) {
	const mostFiles = 3
	survey := patches.NewSurvey(r.ctx, r.ws)
	for _, path := range r.Writes {
		fact := "patched " + r.Subagent + " " + path
		if len(mentions) == mostFiles || r.chat.knows(fact) {
			continue
		}
		results, err := survey.Targeting(path)
		if err != nil {
			return mentions, err
		}
		if len(results) == 0 || !r.chat.isNews(fact) {
			continue
		}
		var lines []string
		for _, result := range results {
			lines = append(lines, result.Line())
		}
		mentions = append(mentions, quote(fmt.Sprintf("%s carries a registered patch, which an edit can undo; fieldnote_check tells.", plain.Line(path)), lines, 900))
	}
	return mentions, nil
}
