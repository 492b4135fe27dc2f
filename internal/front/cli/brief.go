package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/secret"
)

func briefCommand() *cli.Command {
	return &cli.Command{
		Name: "brief", Category: groupWork, ArgsUsage: "[PATH]", Usage: "show what to know on resuming, or about one file",
		Action: action(optionalWord, func(c *call) error {
			brief, err := app.GatherBrief(c.ctx(), c.ws, "", c.ws.Abs(c.Args().First()))
			if err == nil && c.Bool("json") {
				return printMaskedJSON(brief, c.ws.Secrets())
			}
			return c.show(brief, err, func(p *printer) {
				const mostOfEach = 10
				lines := brief.Lines(mostOfEach)
				for _, line := range lines {
					p.linef("%s", c.ws.Secrets().Mask(line))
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

func printMaskedJSON(result any, known secret.Known) error {
	data, err := jsonio.Success(result)
	if err == nil {
		data, err = known.MaskJSON(data)
	}
	if err == nil {
		_, err = os.Stdout.Write(append(data, '\n'))
	}
	return err
}
