package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/workspace"
)

// call is one run of a command: its flags and words, and the store that they choose.
type call struct {
	*cli.Context
	ws *workspace.Workspace
	// exit is the code with which the command ends once its result has been shown.
	exit exitCode
}

// arity is how many words a command takes.
type arity struct{ least, most int }

var (
	noWords      = arity{0, 0}
	optionalWord = arity{0, 1}
	oneWord      = arity{1, 1}
	someWords    = arity{1, math.MaxInt}
	anyWords     = arity{0, math.MaxInt}
)

// errUsage says that a command does not take so many words, or so few.
var errUsage = errors.New("usage")

// action opens the store, then runs a command.
func action(words arity, run func(*call) error) cli.ActionFunc {
	return storeless(words, func(c *call) error { return c.in(c.String("store"), run) })
}

// in opens the store in dir, or the usual one if dir is empty, and runs a command there.
func (c *call) in(dir string, run func(*call) error) (err error) {
	bar := &progress{}
	defer bar.clear()
	where := c.options()
	where.Dir, where.Progress = dir, bar.update
	if c.ws, err = workspace.Open(where); err != nil {
		return err
	}
	return run(c)
}

func (c *call) options() workspace.Options {
	return workspace.Options{
		Dir: c.String("store"), Config: c.String("config"), CoreRoot: c.String("core-root"),
		Include: c.StringSlice("include"), ReadOnly: c.Bool("read-only"), Session: c.String("session"), Warn: warn,
		MoveIn: func(ws, former *workspace.Workspace) { app.MoveIn(c.ctx(), ws, former) },
	}
}

// storeless runs a command that must work even when the store's settings cannot be read.
func storeless(words arity, run func(*call) error) cli.ActionFunc {
	return func(ctx *cli.Context) error {
		if ctx.IsSet("store") && ctx.String("store") == "" {
			return errors.New("--store is empty; name a folder, or leave the flag out")
		}
		if name := ctx.Command.HelpName; ctx.NArg() < words.least || ctx.NArg() > words.most {
			return fmt.Errorf("%w: %s; see `%s --help`", errUsage, strings.TrimSpace(name+" "+ctx.Command.ArgsUsage), name)
		}
		return run(&call{Context: ctx})
	}
}

func (c *call) ctx() context.Context { return c.Context.Context }

// word returns one of the command's words, or "" if it was not given.
func (c *call) word(n int) string { return c.Args().Get(n) }

// show ends a command with the outcome of its operation. Unless that failed, it prints result as
// JSON if that was asked for, and otherwise has render print it for a person.
func (c *call) show(result any, err error, render func(*printer)) error {
	if err == nil && c.Bool("json") {
		err = printJSON(result)
	} else if err == nil {
		p := newPrinter(bufio.NewWriter(os.Stdout))
		render(p)
		err = p.out.Flush()
	}
	if err == nil && c.exit != exitFine {
		return c.exit
	}
	return err
}

func printJSON(result any) error {
	data, err := jsonio.Success(result)
	if err == nil {
		_, err = os.Stdout.Write(append(data, '\n'))
	}
	return err
}

// printJSONAround is printJSON for a result whose last value is empty, and is filled from held. The JSON of such a
// result ends with closing.
func printJSONAround(result any, closing string, held *spool) error {
	data, err := jsonio.Success(result)
	opening, ends := bytes.CutSuffix(data, []byte(closing))
	if !ends {
		return cmp.Or(err, fault.Bug(fmt.Errorf("the answer does not end with %s", closing)))
	}
	if _, err := os.Stdout.Write(opening); err != nil {
		return err
	}
	_, _ = held.Write([]byte(closing + "\n"))
	_, err = held.WriteTo(os.Stdout)
	return err
}

// readInput returns the content of the file that a flag names, or of standard input for "-".
func readInput(name string) (data []byte, err error) {
	source := os.Stdin
	if name == "-" {
		name = "standard input"
	} else {
		// Not safefile.Open: it may well be <(a command).
		path := workspace.Expand(name, "")
		if err := safefile.Guard(path); err != nil {
			return nil, fault.Unreadable(name, err)
		}
		if source, err = os.Open(path); err != nil {
			return nil, fault.Unreadable(name, err)
		}
		defer source.Close()
	}
	if data, err = safefile.ReadStream(source); err != nil {
		return nil, fault.Unreadable(name, err)
	}
	return data, nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
