package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/heap"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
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

type outcome struct {
	reply []byte
	err   error
}

// Shortcut answers the event if args are a hook's call as setup usually writes it. An agent waits
// for its hook at every step, and setting up the command line would take longer than the work.
func Shortcut(ctx context.Context, args []string) (answered bool) {
	var where workspace.Options
	if len(args) == 4 && args[2] == "--store" && args[3] != "" {
		where.Dir, args = args[3], args[:2]
	}
	return len(args) == 2 && args[0] == "hook" && Hook(ctx, args[1], where) == nil
}

// Hook answers the event on standard input. Only an unknown agent is an error: nothing else may
// disturb the agent. The process must end when it returns, since work may still be going on.
func Hook(ctx context.Context, name string, where workspace.Options) error {
	a, err := named(name)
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

// readEvent keeps only the ends of the long strings of a vast event. Nothing more of an output is searched.
func readEvent(input io.Reader) ([]byte, error) {
	const keptAtEachEnd = 256 << 10 // more, in very short lines, takes too much memory to rate
	data, err := io.ReadAll(io.LimitReader(input, safefile.MaxSize+1))
	if err != nil || len(data) <= safefile.MaxSize {
		return data, err
	}
	return jsonio.Abridge(io.MultiReader(bytes.NewReader(data), input), keptAtEachEnd, safefile.MaxSize)
}

func (a descriptor) answer(ctx context.Context, where workspace.Options) (reply []byte, err error) {
	defer fault.Recover(&err)
	p := a.payload()
	data, err := readEvent(os.Stdin)
	if err == nil {
		err = jsonio.Decode(data, p)
	}
	if err != nil {
		return nil, fmt.Errorf("standard input holds no event: %w; send the agent's JSON object", err)
	}
	event, err := a.event(p)
	if err != nil || event.Moment == 0 {
		return nil, err
	}
	if event.Moment == AfterTool {
		heap.PostponeCollection(heap.ForSearch)
	}
	where.WorkDir, where.Warn = event.Dir, nil
	ws, err := workspace.Open(where)
	if err != nil {
		return nil, err
	}
	ws = storeOf(ctx, ws, event)
	a.noteHook(ws)
	reaction, err := react(ctx, ws.ForAgent(), where, event)
	if reaction.Objection == "" && len(reaction.Context) == 0 && reaction.Notice == "" {
		return nil, err
	}
	reply, encodeErr := jsonio.Marshal(a.reply(event, reaction))
	return reply, errors.Join(err, encodeErr)
}
