// Package cli is the command line: it turns arguments into operations and shows their results.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/heap"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// The exit codes.
const (
	exitFine     = 0
	exitBadInput = 1
	exitMissing  = 2
	exitUnknown  = 3
	exitNotFound = 4
	exitFaults   = 5
	exitBug      = 70
)

// exitCode ends a command that has already said all it has to say.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Program is what the command line is handed, because front ends do not import each other.
type Program struct {
	Version string
	// ServeMCP answers requests for some groups of tools until its input ends.
	ServeMCP func(_ context.Context, _ io.Reader, _ io.Writer, version, groups string, _ workspace.Options) error
	// ServeWeb serves the operator's page on addr until ctx ends, and tells ready its address.
	ServeWeb webServer
}

func commands(program Program) []*cli.Command {
	return []*cli.Command{
		searchCommand(), triageCommand(), listCommand(), showCommand(), failuresCommand(),
		newCommand(), editCommand(), setCommand(), noteCommand(),
		checkCommand(), patchCommand(), doctorCommand(), historyCommand(), scheduleCommand(),
		initCommand(), reindexCommand(), lintCommand(), exportCommand(), importCommand(),
		reviewCommand(), planCommand(), journalCommand(), serveCommand(program.ServeWeb),
		briefCommand(), runCommand(),
		setupCommand(), mcpCommand(program), hookCommand(), toolCommand(), aiCommand(), completionCommand(program),
	}
}

func globalFlags() []cli.Flag {
	const everywhere = "With any command:"
	return []cli.Flag{
		&cli.StringFlag{Name: "store", Aliases: []string{"root"}, Category: everywhere, Usage: "use the store in `DIR`"},
		&cli.StringFlag{Name: "config", Category: everywhere, Usage: "read settings from `FILE` first"},
		&cli.StringFlag{Name: "core-root", Category: everywhere, Usage: "the code tree in `DIR` carries the patches"},
		&cli.StringSliceFlag{
			Name: "include", Category: everywhere, KeepSpace: true, Usage: "also search the folder or file at `PATH`",
		},
		&cli.StringFlag{Name: "session", Category: everywhere, Usage: "use the plan canvas of the chat `NAME`"},
		switchFlag("json", "print one JSON object", everywhere),
		switchFlag("read-only", "write nothing in the store", everywhere),
	}
}

func switchFlag(name, usage string, category ...string) cli.Flag {
	flag := &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
	if len(category) > 0 {
		flag.Category = category[0]
	}
	return flag
}

// Describe returns the commands and their own flags, for a manual or for completions.
func Describe(program Program) *cli.App {
	return &cli.App{
		Name: "fieldnotes", Version: program.Version,
		Usage:     "paste an error, get the note that explains it",
		UsageText: "fieldnotes                     the store at a glance\nfieldnotes WORDS…              search\nfieldnotes COMMAND [options]   see fieldnotes COMMAND --help",
		Flags:     globalFlags(), Commands: commands(program), Action: action(anyWords, overview),
		HideHelpCommand: true, DisableSliceFlagSeparator: true,
	}
}

func newApp(program Program) *cli.App {
	passOn := func(_ *cli.Context, err error, _ bool) error { return err }
	app := Describe(program)
	app.OnUsageError, app.ExitErrHandler = passOn, func(*cli.Context, error) {}
	var prepare func([]*cli.Command)
	prepare = func(commands []*cli.Command) {
		for _, command := range commands {
			// "help" is an ordinary word, and the library prints usage errors on stdout.
			command.HideHelpCommand, command.OnUsageError = true, passOn
			command.Flags = append(command.Flags, app.Flags...)
			prepare(command.Subcommands)
		}
	}
	prepare(app.Commands)
	return app
}

// Run runs one command line on the process's own streams and returns its exit code.
func Run(ctx context.Context, args []string, program Program) int {
	var line commandLine
	err := func() (err error) {
		defer fault.Recover(&err)
		app := newApp(program)
		if line, err = arrange(app, args); err != nil {
			return err
		}
		if !line.wantsJSON() {
			warn(line.hint)
		}
		if len(line.path) > 0 { // the library would word the help of every command
			app.Commands = []*cli.Command{app.Command(line.path[0])}
		} else {
			app.CustomAppHelpTemplate = helpTemplate(app.Commands)
		}
		if slices.Equal(line.path, []string{"search"}) {
			heap.PostponeCollection(heap.ForSearch)
		} else {
			heap.PostponeCollection(heap.ForAllNotes)
		}
		return app.RunContext(ctx, line.argv())
	}()
	if err == nil {
		return exitFine
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	report(err, line.answersInJSON())
	if !line.answersInJSON() {
		warn(line.otherReading(err))
	}
	switch {
	case errors.Is(err, fault.ErrBug):
		return exitBug
	case line.isJournal():
		return exitJournalRefused
	case errors.Is(err, fault.ErrNotFound):
		return exitNotFound
	}
	return exitBadInput
}

// report prints the error with which a command ends.
func report(err error, asJSON bool) {
	if asJSON {
		fmt.Printf("%s\n", jsonio.Failure(err))
	} else {
		warn(err.Error())
	}
}

// warn tells the user something on standard error, unless the message is empty.
func warn(message string) {
	if message != "" {
		fmt.Fprintln(os.Stderr, "fieldnotes:", plain.Text(message))
	}
}
