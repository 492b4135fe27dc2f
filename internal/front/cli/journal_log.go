package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/format/journal"
)

func journalLogCommand() *cli.Command {
	return &cli.Command{
		Name: "log", Usage: "show the last records for a person to read",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Value: 20, Base: 10, Usage: "show at most `N` records"}, journalDirFlag(),
		},
		Action: action(noWords, func(c *call) error {
			j, err := openJournal(c)
			if err != nil {
				return err
			}
			log, err := j.Log(c.ctx(), c.Int("limit"))
			if err == nil && c.Bool("json") {
				return printJournalAnswer(true, "log", log)
			}
			return c.show(log, err, func(p *printer) { p.journal(log) })
		}),
	}
}

func (p *printer) journal(log journals.Log) {
	if len(log.Records) == 0 {
		p.linef("No records yet. Add one with `fieldnotes journal append --type decision --text TEXT`.")
	}
	if log.Older {
		p.linef("%s", p.paint(dim, "There are older records; --limit N shows more."))
	}
	for _, r := range log.Records {
		p.torn(r.TornBefore)
		when := r.Time
		if at, err := time.Parse(time.RFC3339, r.Time); err == nil {
			when = at.Local().Format("2006-01-02 15:04")
		}
		p.linef("%s  %s  %s", p.paint(dim, when), p.paint(dim, r.ID), p.paint(bold, r.Type))
		for _, flaw := range r.Flaws {
			p.linef("  %s", p.paint(red, "! "+flaw))
		}
		p.block("  ", "  ", r.Text)
		if r.Effect != "" {
			p.block("  → ", "    ", r.Effect)
		}
	}
	for _, lines := range log.TornAtEnd {
		p.torn(lines)
	}
}

func (p *printer) torn(lines journal.TornLines) {
	if lines != (journal.TornLines{}) {
		p.linef("%s", p.paint(red, "! "+lines.String()))
	}
}
