package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/sys/watched"
	"fieldnotes/internal/workspace"
)

// The steps for which `run` starts itself, or a shell starts it. Start-up files hold the first, so
// its words must stay as they are.
const (
	stepStartup  = "startup"
	stepTakeOver = "take-over"
	stepReport   = "report"
	stepLead     = "lead"
)

// promptPatience is how long a prompt waits for a search.
const promptPatience = 3 * time.Second

func stepWords(step string, flags ...string) ([]string, error) {
	program, _, err := shell.Self()
	return slices.Concat([]string{program, "run"}, flags, []string{"--step", step, "--"}), err
}

func (c *call) watchingSteps() (steps watched.Steps, err error) {
	if steps.Watcher, err = stepWords(stepTakeOver, c.lastingFlags()...); err == nil {
		steps.Reporter, err = stepWords(stepReport, c.lastingFlags()...)
	}
	return steps, err
}

func (c *call) shellStep(step string, words []string) error {
	steps, err := c.watchingSteps()
	switch {
	case err != nil:
		return err
	case step == stepStartup && len(words) == 2:
		pid, _ := strconv.Atoi(words[1]) // it is the shell's $$
		_, err = fmt.Print(watched.Startup(words[0], pid, steps))
		return err
	case step == stepTakeOver && len(words) == 3:
		if !terminal.Attached() {
			return nil
		}
		return exitCode(watched.TakeOver(words, steps))
	case step == stepReport && len(words) == 1:
		return c.report(words[0])
	case step == stepLead && len(words) > 1:
		return terminal.Lead(words)
	}
	return errors.New("--step is for fieldnotes itself; if you have upgraded it, open a new terminal")
}

// watchShell is `run` alone.
func (c *call) watchShell() error {
	const otherWay = "usage for one command: fieldnotes run -- COMMAND"
	if !terminal.Attached() {
		return errors.New("a watched shell needs a terminal for its input, output and errors; " + otherWay)
	}
	steps, err := c.watchingSteps()
	if err != nil {
		return err
	}
	exit, err := watched.Run(setup.OwnShell(), steps)
	if err != nil {
		return fmt.Errorf("no shell can be watched: %w; %s", err, otherWay)
	}
	return exitCode(exit)
}

// report runs after a command of a watched shell.
func (c *call) report(socket string) error {
	ended, err := watched.Ended(socket)
	if err != nil {
		return fmt.Errorf("the command's output did not arrive: %w; if this goes on, open a new terminal", err)
	}
	var cancel func()
	c.Context.Context, cancel = context.WithTimeout(c.ctx(), promptPatience)
	defer cancel()
	if ended.Line != "" && !ended.Foreign() {
		c.adviseOn(failures.Event{
			By: failures.Shell, Chat: os.Getenv(watched.IDVariable), Started: ended.Started, Dir: ended.Dir,
			Command: strings.TrimSpace(ended.Line), Output: ended.Text, Exit: &ended.Exit,
		}, ended, ended.Interactive() || ended.Remote())
	}
	return watched.WakeOn(socket, c.watchPatches())
}

// watchPatches tells of patches that were lost in the folder that the shell is in now, and returns the files
// on which a further loss would show. A store that cannot be opened is for the commands that need it to report.
func (c *call) watchPatches() tree.Watch {
	where := c.options()
	where.Warn = nil
	ws, err := workspace.Open(where)
	if err != nil {
		return nil
	}
	loss, _ := patches.NewlyLost(c.ctx(), ws)
	p := newPrinter(bufio.NewWriter(os.Stderr))
	p.colour = p.colour && isTerminal(os.Stderr)
	p.loss(loss)
	_ = p.out.Flush() // there is nowhere else to say so
	return patches.Watched(ws)
}

func (c *call) wireShell(request setup.Request) (done wired, err error) {
	if runtime.GOOS == "windows" {
		return done, fmt.Errorf("%w, so no shell can be watched; use `fieldnotes run -- COMMAND`", terminal.ErrNone)
	}
	request.Flags = slices.Concat([]string{"run"}, request.Flags, []string{"--step", stepStartup})
	done.Result, err = setup.Shell(request)
	if err != nil || request.Remove || request.Print {
		return done, err
	}
	done.Shell = new(watched.Try(setup.OwnShell()))
	if done.Shell.Watched {
		done.Next = append(done.Next, "Open a new terminal: its "+filepath.Base(done.Shell.Shell)+
			" is watched, until `fieldnotes setup shell --remove`.")
	} else {
		c.exit = exitBadInput
		done.Next = append(done.Next, unwatchedShell(*done.Shell), "`fieldnotes setup shell --remove` takes our lines out again.")
	}
	return done, nil
}

func unwatchedShell(tried watched.Status) string {
	return fmt.Sprintf("%s was tried, and is not watched: %s.", tried.Shell, tried.Problem)
}

// tryShell starts the user's shell if it has been set up. The function that it returns waits for the outcome.
func tryShell() func() *watched.Status {
	outcome := make(chan *watched.Status, 1)
	// A start-up file may itself run the doctor.
	if watched.InTrial() || !setup.ShellIsSetUp() {
		outcome <- nil
	} else {
		go func() { outcome <- new(watched.Try(setup.OwnShell())) }()
	}
	return func() *watched.Status { return <-outcome }
}

func (p *printer) shell(tried *watched.Status) {
	switch {
	case tried == nil:
	case tried.Watched:
		p.linef("Shell: %s is watched", tried.Shell)
	default:
		p.linef("Shell: %s", p.paint(yellow, unwatchedShell(*tried)))
	}
}
