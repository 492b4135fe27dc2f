package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/sys/watched"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// The codes with which a shell reports a program that it cannot start.
const (
	exitCannotRun = 126
	exitNoProgram = 127
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Category: groupFind, ArgsUsage: "[-- COMMAND…]",
		Usage: "run a command, or alone a whole shell, and after a failure show the note that explains it",
		Flags: []cli.Flag{&cli.StringFlag{Name: "step", Hidden: true}},
		Action: storeless(anyWords, func(c *call) error {
			switch {
			case c.IsSet("step"):
				return c.shellStep(c.String("step"), c.Args().Slice())
			case c.NArg() == 0:
				return c.watchShell()
			}
			return c.runOne(c.Args().Slice())
		}),
	}
}

func (c *call) runOne(words []string) error {
	passed, recording, err := passOn(words)
	switch {
	case err != nil:
		return cannotRun(words[0], err)
	case passed.KilledByKey:
		shell.EndByInterrupt()
	case passed.Unwritten != nil:
		warn(fmt.Sprintf("cannot write the output of %s: %v; it is incomplete, so check where it goes",
			words[0], fault.Cause(passed.Unwritten)))
		return exitCode(exitBadInput)
	case !passed.Interrupted:
		ended := watched.Command{Line: plain.ShellLine(words...), Exit: passed.Exit, Recording: recording}
		c.adviseOn(runEvent(words, recording.Started, passed.Exit, recording.Text), ended, ended.Interactive())
	}
	return exitCode(passed.Exit)
}

// passOn runs a command on a pseudo-terminal if we are on a terminal, and otherwise on pipes.
func passOn(words []string) (shell.Passed, terminal.Recording, error) {
	if terminal.Attached() {
		leader, err := stepWords(stepLead)
		var session *terminal.Session
		if err == nil {
			session, err = terminal.Open()
		}
		if err == nil {
			defer session.Close()
			session.Record()
			passed, err := session.Command(leader, words)
			return passed, session.Cut()(), err
		}
		warn(err.Error() + ", so the command writes to a pipe, and may drop its colours and prompts")
	}
	output, started := plain.EndsBuffer{Head: 256 << 10, Tail: 256 << 10}, time.Now() // the first error and the last
	passed, err := shell.Pass(words, &output)
	return passed, terminal.Recording{Started: started, Text: output.WholeLines()}, err
}

// adviseOn prints what there is to say after a command. Private output is searched for, and not kept.
func (c *call) adviseOn(event failures.Event, ended watched.Command, private bool) {
	where := c.options()
	switch {
	case private && ended.Exit == 0:
		event.Output = "" // the command itself may be what mends a failure
	case ended.FullScreen || ended.Typed && ended.Raw:
		return // what failed in a whole conversation is not the program that held it
	case private:
		where.ReadOnly = true
	}
	if ended.Exit == 0 {
		where.Warn = nil
	}
	colour := newPrinter(nil).colour && isTerminal(os.Stderr)
	if err := advise(c.ctx(), where, event, os.Stderr, colour); err != nil && ended.Exit != 0 {
		warn(err.Error())
	}
}

func cannotRun(program string, err error) error {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		warn(fmt.Sprintf("%s: command not found; check its name, and give a shell line to `sh -c`", program))
		return exitCode(exitNoProgram)
	}
	warn(fmt.Sprintf("cannot run %s: %v; check that it is a program and may be executed", program, fault.Cause(err)))
	return exitCode(exitCannotRun)
}

// runEvent describes the command that has just ended. A watched shell lends it its id, or else the
// parent process and the folder stand for the shell.
func runEvent(words []string, started time.Time, exit int, output string) failures.Event {
	dir, _ := os.Getwd() // a folder that is gone has no name
	shell := cmp.Or(os.Getenv(failures.ShellVariable), fmt.Sprint(os.Getppid(), " ", dir))
	return failures.Event{
		By: failures.Run, Chat: shell, Started: started, Dir: dir,
		Command: plain.ShellLine(words...), Output: output, Exit: &exit,
	}
}

// advise keeps what a command's end tells of a failure, and writes to out the note, the earlier
// remedy or the request for a note. It recovers, because not even a bug of ours may change the
// command's exit code.
func advise(
	ctx context.Context, where workspace.Options, event failures.Event, out io.Writer, colour bool,
) (err error) {
	defer fault.Recover(&err)
	where.WorkDir = event.Dir
	ws, err := workspace.Open(where)
	if err != nil {
		return fmt.Errorf("no note was looked for: %w", err)
	}
	advice, err := chat.AfterStep(ctx, ws, where, event)
	p := newPrinter(bufio.NewWriter(out))
	p.colour = colour
	p.advice(advice)
	return errors.Join(err, p.out.Flush())
}

func (p *printer) advice(advice chat.Advice) {
	say := func(text string) { p.linef("%s", p.paint(dim, "fieldnotes: "+text)) }
	switch answer := advice.Answer; {
	case advice.IsHistory():
		p.linef("")
		say(fmt.Sprintf("this was met before: \"%s\" (%s)", plain.Shorten(answer.Hits[0].Title, 100), placeOf(answer.Hits[0])))
		say(answer.Hits[0].History())
	case answer.Confident:
		p.linef("")
		say("this looks like the note " + answer.Hits[0].Ref)
		p.hit(answer.Hits[0], true)
		p.remarks(answer)
	case advice.Offer == nil && len(answer.Hits) > 0:
		say(fmt.Sprintf("maybe \"%s\" (%s)", plain.Shorten(answer.Hits[0].Title, 100), placeOf(answer.Hits[0])))
	}
	if advice.Offer != nil {
		p.linef("")
		say(advice.Offer.Lead)
		for _, line := range advice.Offer.Lines {
			p.linef("  %s", line)
		}
		p.linef("  %s", p.paint(dim, "fieldnotes failures show "+advice.Offer.ID))
	}
	if known, unknown := advice.Answer.OtherFaults(); len(known)+len(unknown) > 0 {
		p.linef("")
		say("the output also has these, and a note is sure only of its own line")
		p.faults(slices.Concat(unknown, known), faultLayout{noPlaces: true})
	}
	for _, text := range []string{advice.Ask, advice.Notice} {
		for line := range strings.Lines(text) {
			say(strings.TrimSpace(line))
		}
	}
	p.loss(advice.Loss)
}

func (p *printer) loss(loss patches.Loss) {
	if len(loss.Patches) == 0 {
		return
	}
	p.linef("%s", p.paint(yellow, "fieldnotes: "+loss.Lead()))
	for _, line := range loss.Lines() {
		p.linef("  %s", line)
	}
	if loss.Restore != "" {
		p.linef("  %s restores what is MISSING.", shell.Runnable("`"+loss.Restore+"`"))
	}
	if loss.Inspect != "" {
		p.linef("  %s says what is left.", shell.Runnable("`"+loss.Inspect+"`"))
	}
}
