// Package hook turns the events of coding agents into one model, and our reactions into their replies.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/store"
)

const (
	// usualLimit is the time within which a hook ends.
	usualLimit = 2 * time.Second
	// The work is told to stop this long before the limit, and is abandoned a little later.
	stopAhead, abandonAhead = 700 * time.Millisecond, 300 * time.Millisecond
)

// timeLimit lets a very large store or a slow disk have longer.
func timeLimit() (time.Duration, error) {
	const variable, most = "FIELDNOTES_HOOK_SECONDS", 600
	value := os.Getenv(variable)
	if value == "" {
		return usualLimit, nil
	}
	seconds, err := strconv.Atoi(value)
	if err != nil || seconds < 1 || seconds > most {
		return usualLimit, fmt.Errorf("%s is %q, and was ignored; give 1 to %d", variable, value, most)
	}
	return time.Duration(seconds) * time.Second, nil
}

// agent adapts one agent's hooks.
type agent struct {
	// event fills what the payload's common fields do not.
	event func(payload) (app.Event, error)
	// reply returns the object to print for a reaction that is not empty.
	reply func(payload, app.Event, app.Reaction) reply
	// readsStderr says that the agent would take a warning for a reply.
	readsStderr bool
}

func agentNamed(name string) (agent, error) {
	switch name {
	case "claude":
		return agent{event: claudeEvent, reply: claudeReply}, nil
	case "codex":
		return agent{event: codexEvent, reply: claudeReply}, nil
	case "gemini":
		return agent{event: geminiEvent, reply: geminiReply, readsStderr: true}, nil
	case "hermes":
		return agent{event: hermesEvent, reply: hermesReply}, nil
	}
	return agent{}, fmt.Errorf("invalid agent %q; allowed: claude, codex, gemini, hermes", name)
}

type outcome struct {
	reply []byte
	err   error
}

// Shortcut answers the event if args are a hook's call as setup usually writes it. An agent waits
// for its hook at every step, and setting up the command line would take longer than the work.
func Shortcut(ctx context.Context, args []string) (answered bool) {
	var where store.Options
	if len(args) == 4 && args[2] == "--store" && args[3] != "" {
		where.Dir, args = args[3], args[:2]
	}
	return len(args) == 2 && args[0] == "hook" && Run(ctx, args[1], where) == nil
}

// Run answers the event on standard input. Only an unknown agent is an error: nothing else may
// disturb the agent. The process must end when it returns, since work may still be going on.
func Run(ctx context.Context, name string, where store.Options) error {
	a, err := agentNamed(name)
	if err != nil {
		return err
	}
	// A crash that cannot be recovered would exit 2, which to an agent means "refuse". This makes it a signal.
	debug.SetTraceback("crash")
	limit, limitErr := timeLimit()
	ctx, cancel := context.WithTimeout(ctx, limit-stopAhead)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		reply, err := a.answer(ctx, where)
		done <- outcome{reply, err}
	}()
	result := outcome{err: errors.New("gave up waiting for the event, a lock or the disk")}
	select {
	case result = <-done:
	case <-time.After(limit - abandonAhead):
	}
	if result.reply != nil {
		_, _ = os.Stdout.Write(append(result.reply, '\n'))
	}
	if err := errors.Join(limitErr, result.err); err != nil && !a.readsStderr {
		fmt.Fprintln(os.Stderr, "fieldnotes hook:", plain.Shorten(plain.Text(err.Error()), 1000))
	}
	return nil
}

func (a agent) answer(ctx context.Context, where store.Options) (reply []byte, err error) {
	defer fault.Recover(&err)
	var p payload
	data, err := safefile.ReadStream(os.Stdin)
	if err == nil {
		err = jsonio.Decode(data, &p)
	}
	if err != nil {
		return nil, fmt.Errorf("standard input holds no event: %w; send the agent's JSON object", err)
	}
	where = anchored(where)
	p.Dir = store.Expand(cmp.Or(p.Dir, "."), "")
	_ = os.Chdir(p.Dir) // if the folder is gone, the one in which the agent started us is the next best
	event, err := a.event(p)
	if err != nil || event.Moment == 0 {
		return nil, err
	}
	event.Chat, event.Call = cmp.Or(p.Session, p.Dir), cmp.Or(p.Call, p.Extra.Call)
	s, err := store.Find(where)
	if err != nil {
		return nil, err
	}
	reaction, err := app.React(ctx, s, event)
	if errors.Is(err, app.ErrIndexLate) {
		err = errors.Join(err, reindexLater(s, where))
	}
	if reaction.Objection == "" && len(reaction.Context) == 0 {
		return nil, err
	}
	reply, encodeErr := jsonio.Marshal(a.reply(p, event, reaction))
	return reply, errors.Join(err, encodeErr)
}

// anchored returns options that mean the same in any working directory, and print nothing.
func anchored(where store.Options) store.Options {
	where.Dir, where.CoreRoot = store.Expand(store.Named(where.Dir), ""), store.Expand(where.CoreRoot, "")
	where.Config, where.Warn = store.Expand(cmp.Or(where.Config, os.Getenv("FIELDNOTES_CONFIG")), ""), nil
	for i, dir := range where.Include {
		where.Include[i] = store.Expand(dir, "")
	}
	return where
}
