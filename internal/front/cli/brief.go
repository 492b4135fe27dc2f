package cli

import (
	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
)

func briefCommand() *cli.Command {
	return &cli.Command{
		Name: "brief", Category: groupWork, ArgsUsage: "[PATH]", Usage: "show what to know on resuming, or about one file",
		Action: action(func(c *call) error {
			if _, err := c.words(0, 1); err != nil {
				return err
			}
			brief, err := app.Resume(c.ctx(), c.ws, c.ws.Abs(c.Args().First()))
			if err != nil {
				return err
			}
			return c.show(brief, func(p *printer) {
				const mostOfEach = 10
				lines := brief.Lines(mostOfEach)
				for _, line := range lines {
					p.linef("%s", line)
				}
				if len(lines) == 0 && brief.Path != "" {
					p.linef("No patch, review note, box or decision concerns %s.", shortPath(brief.Path))
				} else if len(lines) == 0 {
					p.linef("Nothing is waiting.")
				}
			})
		}),
	}
}
