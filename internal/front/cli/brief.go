package cli

import (
	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
)

func briefCommand() *cli.Command {
	return &cli.Command{
		Name: "brief", Category: groupWork, ArgsUsage: "[PATH]", Usage: "show what to know on resuming, or about one file",
		Action: action(optionalWord, func(c *call) error {
			brief, err := app.GatherBrief(c.ctx(), c.ws, "", c.ws.Abs(c.Args().First()))
			return c.show(brief, err, func(p *printer) {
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
