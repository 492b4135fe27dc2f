package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/workspace"
)

// call is one run of a command: its flags and words, and the store that they choose.
type call struct {
	*cli.Context
	ws *workspace.Workspace
}

// action finds the store, then runs a command.
func action(run func(*call) error) cli.ActionFunc {
	return func(ctx *cli.Context) error {
		return runIn(ctx, ctx.String("store"), run)
	}
}

func runIn(ctx *cli.Context, dir string, run func(*call) error) (err error) {
	if err := checkStoreFlag(ctx); err != nil {
		return err
	}
	bar := &progress{}
	defer bar.clear()
	c := &call{Context: ctx}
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
	}
}

// storeless runs a command that must work even when the store's settings cannot be read.
func storeless(run func(*call) error) cli.ActionFunc {
	return func(ctx *cli.Context) error {
		if err := checkStoreFlag(ctx); err != nil {
			return err
		}
		return run(&call{Context: ctx})
	}
}

func checkStoreFlag(ctx *cli.Context) error {
	if ctx.IsSet("store") && ctx.String("store") == "" {
		return fmt.Errorf("--store is empty; name a folder, or leave the flag out")
	}
	return nil
}

func (c *call) ctx() context.Context { return c.Context.Context }

// words returns the command's words, of which there must be from least to most; a negative most
// allows any number.
func (c *call) words(least, most int) ([]string, error) {
	words := c.Args().Slice()
	if len(words) < least || (most >= 0 && len(words) > most) {
		return nil, fmt.Errorf("usage: %s; see `%s --help`", strings.TrimSpace(c.Command.HelpName+" "+c.Command.ArgsUsage), c.Command.HelpName)
	}
	return words, nil
}

// show prints result as JSON if that was asked for, and otherwise has render print it for a person.
func (c *call) show(result any, render func(*printer)) error {
	if c.Bool("json") {
		return printJSON(result)
	}
	p := newPrinter(bufio.NewWriter(os.Stdout))
	render(p)
	return p.out.Flush()
}

func printJSON(result any) error {
	data, err := jsonio.Success(result)
	if err == nil {
		_, err = os.Stdout.Write(append(data, '\n'))
	}
	return err
}

// readInput returns the content of the file that a flag names, or of standard input for "-".
func readInput(name string) (data []byte, err error) {
	source := os.Stdin
	if name == "-" {
		name = "standard input"
	} else {
		// Opened plainly: the user named it, and it may well be <(a command).
		if source, err = os.Open(workspace.Expand(name, "")); err != nil {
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
