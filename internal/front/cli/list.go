package cli

import (
	"bufio"
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/text/jsonio"
)

func listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Category: groupDaily, Usage: "list the notes, or another --kind, newest first",
		Flags: filterFlags("all"), Action: action(noWords, list),
	}
}

func list(c *call) error {
	request, err := c.request("", 0)
	if err != nil {
		return err
	}
	rows := &listing{asJSON: c.Bool("json")}
	rows.Reset()
	defer rows.held.discard()
	answer, err := app.List(c.ctx(), c.ws, request, rows)
	warnOfSkipped(answer)
	err = cmp.Or(err, rows.err)
	if err != nil || rows.count == 0 {
		return c.show(answer, err, func(p *printer) { p.nothingFound(c.ws, "") })
	}
	if !rows.asJSON {
		rows.rest(answer.Total - rows.count)
		_ = rows.out.Flush() // a spool never fails
		_, err = rows.held.WriteTo(os.Stdout)
		return err
	}
	_ = rows.out.Flush()
	return printJSONAround(answer, `]}`, &rows.held)
}

// listing words each hit as it comes, so that a long list is never held in memory.
type listing struct {
	*printer
	held   spool
	asJSON bool
	count  int
	err    error
}

func (l *listing) Reset() {
	l.held.discard()
	l.printer, l.count = newPrinter(bufio.NewWriter(&l.held)), 0
}

func (l *listing) Take(hit app.Hit) {
	l.count++
	if !l.asJSON {
		l.listed(hit)
		return
	}
	if l.count > 1 {
		_ = l.out.WriteByte(',')
	}
	data, err := jsonio.Marshal(hit)
	_, _ = l.out.Write(data)
	l.err = cmp.Or(l.err, err)
}
