package cli

import (
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/text/plain"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Category: groupStore, ArgsUsage: "[ID…]", Usage: "print notes, from the files",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "json", Usage: "the `FORMAT`: json, jsonl, csv or markdown"},
			switchFlag("redact", "mask secrets, home folders and addresses"),
		},
		Action: action(anyWords, func(c *call) error {
			opts := notes.ExportOptions{Format: c.String("format"), IDs: c.Args().Slice(), Redact: c.Bool("redact")}
			if !c.Bool("json") {
				return notes.Export(os.Stdout, c.ws, opts)
			}
			// Held back, so that a failure is still the only object printed.
			var text strings.Builder
			if err := notes.Export(&text, c.ws, opts); err != nil {
				return err
			}
			if opts.Format == "json" {
				_, err := os.Stdout.WriteString(strings.ReplaceAll(text.String(), "\n", "") + "\n")
				return err
			}
			return printJSON(struct {
				Format string `json:"format"`
				Text   string `json:"text"`
			}{opts.Format, text.String()})
		}),
	}
}

func importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Category: groupStore, ArgsUsage: "PATH",
		Usage: "copy in an export, another store, Markdown or GitHub issues",
		Flags: []cli.Flag{switchFlag("dry-run", "only say what would be copied")},
		Action: action(oneWord, func(c *call) error {
			done, err := notes.Import(c.ctx(), c.ws, c.word(0), c.Bool("dry-run"))
			if len(done.Problems) > 0 {
				c.exit = exitBadInput
			}
			return c.show(done, err, func(p *printer) {
				for _, id := range done.Conflicts {
					p.linef("%s %s is in the store with other content, and was left alone", p.paint(yellow, "conflict:"), id)
				}
				for _, problem := range done.Problems {
					p.linef("%s", problem)
				}
				for _, left := range done.LeftOut[:min(len(done.LeftOut), mostListed)] {
					p.linef("%s %s: %s", p.paint(yellow, "left out:"), shortPath(left.Path), left.Message)
				}
				if more := len(done.LeftOut) - mostListed; more > 0 {
					p.linef("%d more left out; --json lists them", more)
				}
				verb := "added"
				if done.DryRun {
					verb = "would be added"
				}
				p.linef("%d %s, %d unchanged, %s, %s", done.Added, verb, done.Unchanged, plain.Count(len(done.Conflicts), "conflict"), plain.Count(len(done.Problems), "problem"))
			})
		}),
	}
}
