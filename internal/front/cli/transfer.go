package cli

import (
	"bytes"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/text/jsonio"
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
			return exportInJSON(c, opts)
		}),
	}
}

// exportInJSON prints the export as one line, or as one string if it is in another format.
func exportInJSON(c *call, opts notes.ExportOptions) error {
	var held spool
	defer held.discard()
	lines := &lineWriter{take: func(line []byte) {
		quoted := jsonio.Quote(string(line))
		_, _ = io.WriteString(&held, quoted[1:len(quoted)-1])
	}}
	if opts.Format == "json" {
		lines.take = func(line []byte) { _, _ = held.Write(bytes.TrimSuffix(line, []byte("\n"))) }
	}
	if err := notes.Export(lines, c.ws, opts); err != nil {
		return err
	}
	lines.take(lines.open)
	if opts.Format == "json" {
		_, _ = io.WriteString(&held, "\n")
		_, err := held.WriteTo(os.Stdout)
		return err
	}
	return printJSONAround(struct {
		Format string `json:"format"`
		Text   string `json:"text"`
	}{Format: opts.Format}, `"}`, &held)
}

// lineWriter hands on whole lines, and so never half a character.
type lineWriter struct {
	take func(line []byte)
	open []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		w.open = append(w.open, part...)
		if part[len(part)-1] == '\n' {
			w.take(w.open)
			w.open = w.open[:0]
		}
	}
	return len(data), nil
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
