package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"fieldnotes/internal/text/plain"
)

// style is a terminal's code for a look.
type style string

const (
	bold      style = "1"
	dim       style = "2"
	red       style = "1;31"
	green     style = "32"
	yellow    style = "33"
	highlight style = "1;33"
)

// safe is text that the printer has already made fit for a terminal.
type safe string

// printer writes for people. All that it is given, other than a format and safe text, is
// treated as users' text, whose control characters are spelled out.
type printer struct {
	out    *bufio.Writer
	colour bool
}

func newPrinter(out *bufio.Writer) *printer {
	return &printer{out, isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// linef prints one line.
func (p *printer) linef(format string, args ...any) {
	cleaned := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case safe, int, int64, float64:
			cleaned[i] = arg
		default:
			cleaned[i] = plain.Line(fmt.Sprint(arg))
		}
	}
	_, _ = p.out.WriteString(strings.TrimRight(fmt.Sprintf(format, cleaned...), " ") + "\n") // Flush reports a failure
}

// block prints text of several lines, with first before the first and rest before the others.
func (p *printer) block(first, rest safe, text string) {
	for line := range strings.SplitSeq(plain.Text(text), "\n") {
		p.linef("%s%s", first, safe(line))
		first = rest
	}
}

func (p *printer) paint(look style, text string) safe {
	text = plain.Line(text)
	if !p.colour || text == "" {
		return safe(text)
	}
	return safe("\x1b[" + string(look) + "m" + text + "\x1b[0m")
}
