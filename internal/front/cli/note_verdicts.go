package cli

import (
	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
)

func judgedFailureFlag() cli.Flag {
	return &cli.StringFlag{Name: "failure", Usage: "the kept failure with this `ID`"}
}

func (c *call) judgement() (j app.Judgement, err error) {
	j.Note, j.Failure = c.word(0), c.String("failure")
	if j.Failure == "" {
		j.Output, err = pipedText()
	}
	return j, err
}

// verdictCommand is `note confirm` or `note reject`.
func verdictCommand(name, usage, outcome string, confirmed bool) *cli.Command {
	return &cli.Command{
		Name: name, ArgsUsage: "ID[#HEADING]", Usage: usage,
		Description: "The failure is the last one in this shell or folder, or the one that is piped in.",
		Flags:       []cli.Flag{judgedFailureFlag()},
		Action: action(oneWord, func(c *call) error {
			j, err := c.judgement()
			j.Confirmed = confirmed
			if err != nil {
				return err
			}
			v, err := app.Judge(c.ctx(), c.ws, j)
			return c.show(v, err, func(p *printer) {
				p.linef("The failure \"%s\" %s %s.", v.Headline, outcome, p.paint(bold, v.ID))
			})
		}),
	}
}

func undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", ArgsUsage: "ID[#HEADING]", Usage: "take back the latest confirm or reject of this note",
		Description: "With --failure, or a failure that is piped in, it is the latest verdict on that failure.",
		Flags:       []cli.Flag{judgedFailureFlag()},
		Action: action(oneWord, func(c *call) error {
			j, err := c.judgement()
			if err != nil {
				return err
			}
			v, err := app.Undo(c.ctx(), c.ws, j)
			return c.show(v, err, func(p *printer) { p.linef("Took back that %s was %s", p.paint(bold, v.ID), v.Words()) })
		}),
	}
}
