package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"sync"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/shell"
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
		Action: storeless(func(c *call) error {
			words, err := c.words(1, -1)
			if err != nil {
				return err
			}
			var output headAndTail
			passed, err := shell.Pass(words, &output)
			if err != nil {
				return cannotRun(words[0], err)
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
		p.linef("\n%s", p.paint(dim, "fieldnotes: this looks like the note "+hit.ID))
		p.hit(hit, true)
		p.remarks(answer)
	} else {
		p.linef("%s", p.paint(dim, fmt.Sprintf("fieldnotes: maybe \"%s\" (%s)", plain.Shorten(hit.Title, 100), placeOf(hit))))
	}
	return p.out.Flush()
}

// headAndTail keeps both ends of an output of any length: the first error and the last.
type headAndTail struct {
	mu         sync.Mutex
	head, tail []byte
}

const keptAtEachEnd = 256 << 10

func (h *headAndTail) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	room := min(len(p), keptAtEachEnd-len(h.head))
	h.head, h.tail = append(h.head, p[:room]...), append(h.tail, p[room:]...)
	h.tail = h.tail[max(0, len(h.tail)-keptAtEachEnd):]
	return len(p), nil
}

func (h *headAndTail) String() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return string(h.head) + string(h.tail)
}
