package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// reactor answers one event.
type reactor struct {
	Event
	ctx    context.Context
	ws     *workspace.Workspace
	where  workspace.Options
	memory memory
	// plan is nil if the chat has none.
	plan *plans.Followed
}

// React answers an agent's event. where is what ws was opened with. One part's failure does not
// silence the others, so the Reaction holds even with an error.
func React(ctx context.Context, ws *workspace.Workspace, where workspace.Options, event Event) (Reaction, error) {
	if on, err := ws.AI(); err != nil || !on {
		return Reaction{}, err
	}
	r := reactor{Event: event, ctx: ctx, ws: ws, where: where, memory: memoryOf(ctx, ws, event.Chat)}
	var reaction Reaction
	var storeErr error
	hasStore := ws.Exists()
	if hasStore {
		r.memory.situate(&r.Event)
	}
	// The search runs beside the rest, so that neither it nor the plan can cost the other its time.
	awaitAdvice := inBackground(r.advise)
	if hasStore {
		reaction, storeErr = r.followStore()
	}
	advice, adviceErr := awaitAdvice(context.Background())
	reaction.Notice = advice.Notice
	reaction.Context = append(r.wordAdvice(advice), reaction.Context...)
	if len(advice.Loss.Patches) > 0 {
		reaction.Context = append(reaction.Context, lost(advice.Loss))
	}
	if advice.Ask != "" {
		reaction.Context = append(reaction.Context, "[fieldnotes] "+advice.Ask+" fieldnote_new takes that id as `failure`.")
	}
	err := errors.Join(adviceErr, storeErr, r.deliver(&reaction))
	return reaction, err
}

func (r reactor) advise() (Advice, error) {
	step, isStep := r.Step()
	if !isStep {
		return Advice{}, nil
	}
	return AfterStep(r.ctx, r.ws, r.where, step)
}

// wordAdvice tells each note once.
func (r reactor) wordAdvice(advice Advice) (told []string) {
	answer := &advice.Answer
	isNews := func(hit *app.Hit) bool { return r.memory.isNews("recalled " + r.Subagent + " " + identity(hit)) }
	switch {
	case !answer.Confident || !isNews(&answer.Hits[0]):
	case advice.IsHistory():
		told = append(told, history(&answer.Hits[0]))
	default:
		told = append(told, recalled(r.Command.Text, answer))
	}
	known, unknown := answer.OtherFaults()
	known = slices.DeleteFunc(known, func(f app.Fault) bool { return !isNews(&f.Answer.Hits[0]) })
	if len(known) > 0 || len(told) > 0 && len(unknown) > 0 {
		told = append(told, otherFaults(r.Command.Text, known, unknown))
	}
	if advice.Offer != nil {
		told = append(told, offered(advice.Offer))
	}
	return told
}

// followStore answers with what the store's plan, patches and brief have to say.
func (r reactor) followStore() (reaction Reaction, err error) {
	var planErr error
	r.plan, planErr = plans.Follow(r.ws, r.Chat)
	planErr = errors.Join(planErr, r.followWorktree())
	switch r.Moment {
	case ChatStart:
		reaction.Context, err = r.chatStart()
	case Prompt, AfterTool:
		mentions, patchErr := r.mentionPatches()
		news, advanceErr := r.advance()
		reaction.Context, err = slices.Concat(mentions, news), errors.Join(patchErr, advanceErr)
	case BeforeTool:
		reaction, err = r.beforeTool()
	case Stop:
		reaction.Objection, err = r.stop()
		err = errors.Join(err, failures.Sweep(r.ctx, r.ws))
	}
	if r.plan != nil && r.plan.NeedsCatchUp() {
		planErr = errors.Join(planErr, catchUpLater(r.ws, r.where, r.plan.SessionName()))
	}
	return reaction, errors.Join(planErr, err)
}

// deliver masks the reaction, and holds its context back until the agent listens.
func (r reactor) deliver(reaction *Reaction) (err error) {
	const mostPostponed = 3
	reaction.Objection, reaction.Notice = r.masked(reaction.Objection), r.masked(reaction.Notice)
	if r.NoContext && reaction.Notice != "" { // such an agent has no word for the person either
		reaction.Context = append(reaction.Context, "[fieldnotes] For the operator: "+reaction.Notice)
		reaction.Notice = ""
	}
	for i, text := range reaction.Context {
		reaction.Context[i] = r.masked(text)
		if r.NoContext {
			err = errors.Join(err, r.memory.postpone(reaction.Context[i]))
		}
	}
	if r.NoContext {
		reaction.Context = nil
	} else if r.Moment == Prompt || r.Moment == ChatStart {
		reaction.Context = slices.Concat(r.memory.takePostponed(mostPostponed), reaction.Context)
	}
	return err
}

// masked spares a silent hook the reading of the .env files.
func (r reactor) masked(text string) string {
	if text == "" {
		return ""
	}
	return plain.Text(r.ws.Secrets().Mask(text))
}

func (r reactor) chatStart() ([]string, error) {
	r.memory.forgetIdle()
	brief, err := app.GatherBrief(r.ctx, r.ws, r.Chat, "")
	if err != nil {
		return nil, err
	}
	var told []string
	brief.NeedsNote = nil // a chat is asked when it has mended the failure
	if lines := brief.Lines(3); len(lines) > 0 {
		told = append(told, quote("Where the work stands.", lines, 3000))
	}
	edits, err := r.advance()
	if brief.Unfinished {
		err = errors.Join(err, reindexLater(r.ws, r.where))
	}
	return append(told, edits...), err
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

// mentionPatches says, once for each file, which patches it carries.
func (r reactor) mentionPatches() (mentions []string, err error) {
	const mostFiles = 3
	survey := patches.NewSurvey(r.ctx, r.ws)
	for _, path := range r.Writes {
		fact := "patched " + r.Subagent + " " + path
		if len(mentions) == mostFiles || r.memory.knows(fact) {
			continue
		}
		results, err := survey.Targeting(path)
		if err != nil {
			return mentions, err
		}
		if len(results) == 0 || !r.memory.isNews(fact) {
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
