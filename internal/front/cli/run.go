package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/shell"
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
		Name: "run", Category: groupFind, ArgsUsage: "-- COMMAND…", Usage: "run a command, and if it fails show the note that explains why",
		Action: storeless(someWords, func(c *call) error {
			output := plain.EndsBuffer{Head: 256 << 10, Tail: 256 << 10} // the first error and the last
			passed, err := shell.Pass(c.Args().Slice(), &output)
			if err != nil {
				return cannotRun(c.word(0), err)
			}
			if passed.Exit != 0 && !passed.Interrupted {
				if err := c.explain(output.String()); err != nil {
					warn("no note was looked for: " + err.Error())
				}
			}
			return exitCode(passed.Exit)
		}),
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

// explain recovers, because not even a bug of ours may change the command's exit code.
func (c *call) explain(output string) (err error) {
	defer fault.Recover(&err)
	ws, err := workspace.Open(c.options())
	if err != nil {
		return err
	}
	answer, err := app.Recall(c.ctx(), ws, output)
	if len(answer.Hits) == 0 {
		return err
	}
	p := newPrinter(bufio.NewWriter(os.Stderr))
	p.colour = p.colour && isTerminal(os.Stderr)
	if hit := answer.Hits[0]; answer.Confident {
		p.linef("\n%s", p.paint(dim, "fieldnotes: this looks like the note "+hit.Ref))
		p.hit(hit, true)
		p.remarks(answer)
	} else {
		p.linef("%s", p.paint(dim, fmt.Sprintf("fieldnotes: maybe \"%s\" (%s)", plain.Shorten(hit.Title, 100), placeOf(hit))))
	}
	return p.out.Flush()
}
