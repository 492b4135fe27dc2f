package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// A hook's work is told to stop this long before its limit, and is abandoned a little later.
const stopAhead, abandonAhead = 700 * time.Millisecond, 300 * time.Millisecond

func hookCommand() *cli.Command {
	return &cli.Command{
		Name: "hook", Category: groupAgents, ArgsUsage: strings.Join(agent.Names(), "|"),
		Usage:  "answer one event of an agent, read from standard input",
		Action: storeless(oneWord, hook),
	}
}

// hook fails only for an unknown agent: nothing else may disturb the agent. The process must end
// when it returns, since work may still be going on.
func hook(c *call) error {
	dialect, err := agent.Named(c.word(0))
	if err != nil {
		return err
	}
	// A crash that cannot be recovered would exit 2, which to an agent means "refuse". This makes it a signal.
	debug.SetTraceback("crash")
	limit, limitErr := agent.TimeLimit()
	ctx, cancel := context.WithTimeout(c.ctx(), limit-stopAhead)
	defer cancel()
	type outcome struct {
		reply []byte
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		reply, err := answerEvent(ctx, dialect, c.options())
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
	if err := errors.Join(limitErr, result.err); err != nil && !dialect.ReadsStderr() {
		fmt.Fprintln(os.Stderr, "fieldnotes hook:", plain.Shorten(plain.Text(err.Error()), 1000))
	}
	return nil
}

func answerEvent(ctx context.Context, dialect agent.Dialect, where workspace.Options) (reply []byte, err error) {
	defer fault.Recover(&err)
	event, err := dialect.ReadEvent(os.Stdin)
	if err != nil || event.Moment == 0 {
		return nil, err
	}
	where.WorkDir, where.Warn, where.Progress = event.Dir, nil, nil
	ws, err := workspace.Open(where)
	if err != nil {
		return nil, err
	}
	ws = chat.StoreOf(ctx, ws, event)
	dialect.NoteHook(ws)
	reaction, err := chat.React(ctx, ws.ForAgent(), where, event)
	reply, encodeErr := dialect.Reply(event, reaction)
	return reply, errors.Join(err, encodeErr)
}
