package cli

import (
	"cmp"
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
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/sys/watched"
)

// The steps for which `run` starts itself, or a shell starts it. Start-up files hold the first,
// and a shell that stays open through an upgrade calls the third, so their words must stay as they are.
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

func (c *call) shellStep(step string, words []string) error {
	switch {
	case step == stepStartup && len(words) == 2:
		watcher, err := stepWords(stepTakeOver, c.lastingFlags()...)
		if err == nil {
			_, err = fmt.Print(watched.Startup(words[0], words[1], watcher))
		}
		return err
	case step == stepTakeOver && len(words) == 4:
		return c.onTerminal(func(reporter []string) (int, error) { return watched.TakeOver(words, reporter) })
	case step == stepReport && len(words) == 2:
		return c.report(words[0], words[1])
	case step == stepLead && len(words) > 1:
		return terminal.Lead(words)
	}
	return errors.New("--step is for fieldnotes itself; see `fieldnotes run --help`")
}

// watchShell is `run` alone.
func (c *call) watchShell() error {
	program := cmp.Or(os.Getenv("SHELL"), "bash")
	sh := watched.Shell{Name: filepath.Base(program), Program: program}
	if !slices.Contains(watched.Shells, sh.Name) {
		return fmt.Errorf("SHELL is %s, and only bash and zsh can be watched; try `SHELL=bash fieldnotes run`", program)
	}
	return c.onTerminal(func(reporter []string) (int, error) {
		sh.Reporter = reporter
		return sh.Run()
	})
}

func (c *call) onTerminal(run func(reporter []string) (int, error)) error {
	const otherWay = "usage for one command: fieldnotes run -- COMMAND"
	if !terminal.Attached() {
		return errors.New("a watched shell needs a terminal for its input, output and errors; " + otherWay)
	}
	reporter, err := stepWords(stepReport, c.lastingFlags()...)
	if err != nil {
		return err
	}
	exit, err := run(reporter)
	if err != nil {
		return fmt.Errorf("no shell can be watched: %w; %s", err, otherWay)
	}
	return exitCode(exit)
}

// report runs between a command of a watched shell and the next prompt.
func (c *call) report(socket, status string) error {
	exit, _ := strconv.Atoi(status) // it is the shell's $?
	ended, err := watched.Ended(socket, exit)
	if err != nil && exit != 0 {
		return fmt.Errorf("the command's output did not arrive: %w; if this goes on, open a new terminal", err)
	}
	if err != nil || ended.Foreign() {
		return nil // after a command that passed, nobody waits for a word
	}
	var cancel func()
	c.Context.Context, cancel = context.WithTimeout(c.ctx(), promptPatience)
	defer cancel()
	c.adviseOn(failures.Event{
		By: failures.Shell, Chat: os.Getenv(watched.IDVariable), Started: ended.Started, Dir: ended.Dir,
		Command: strings.TrimSpace(ended.Line), Output: ended.Text, Exit: &exit,
	}, ended, ended.Interactive() || ended.Remote())
	return nil
}

func (c *call) setupShell(program string, request setup.Request) error {
	if runtime.GOOS == "windows" {
		return fmt.Errorf("%w, so no shell can be watched; use `fieldnotes run -- COMMAND`", terminal.ErrNone)
	}
	// A start-up file needs the full path, since it has not set PATH yet.
	request.Program = program
	request.Flags = slices.Concat([]string{"run"}, request.Flags, []string{"--step", stepStartup})
	result, err := setup.Shell(request)
	if !request.Remove {
		result.Next = append(result.Next,
			"Open a new terminal: its shell is watched, until `fieldnotes setup shell --remove`.", failures.Kept)
	}
	return c.show(result, err, func(p *printer) { p.setup(result, request.Print) })
}
