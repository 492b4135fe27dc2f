package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
)

func addBoxCommand() *cli.Command {
	return &cli.Command{
		Name: "add", ArgsUsage: "LABEL", Usage: "add a box; the first one starts a plan",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "files", Usage: "the box writes `GLOBS`, below the plan's root"},
			&cli.StringFlag{Name: "check", Usage: "the shell `COMMAND` that proves it"},
			&cli.StringSliceFlag{Name: "after", Usage: "it waits for these `BOXES`"},
			&cli.StringFlag{Name: "id", Usage: "its `ID`", DefaultText: "made from the label"},
		},
		Action: action(someWords, func(c *call) error {
			after := splitList(c.StringSlice("after"))
			for i, typed := range after {
				var err error
				if after[i], err = c.boxID(typed); err != nil {
					return err
				}
			}
			added, err := plans.Edit(c.ctx(), c.ws, plan.Edit{
				Op: "add", Box: c.String("id"), Text: strings.Join(c.Args().Slice(), " "),
				Files: splitList(c.StringSlice("files")), Check: c.String("check"), After: after,
			})
			warn(added.Warning)
			return c.show(added, err, func(p *printer) { p.linef("%s", added.Changes[0]) })
		}),
	}
}

// splitList splits values at commas, except those within the braces of a glob.
func splitList(values []string) (items []string) {
	depth := 0
	for _, item := range strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' }) {
		if depth > 0 {
			items[len(items)-1] += "," + item
		} else {
			items = append(items, strings.TrimSpace(item))
		}
		depth += strings.Count(item, "{") - strings.Count(item, "}")
	}
	return items
}

func diffBox(c *call) error {
	box, err := c.boxID(c.word(0))
	if err != nil {
		return err
	}
	changes, err := plans.Diff(c.ctx(), c.ws, box)
	warn(changes.Warning)
	return c.show(changes, err, func(p *printer) {
		if len(changes.Files) == 0 {
			p.linef("Nothing has changed in the files of box %s.", changes.ID)
		} else if changes.Diff != "" {
			p.block("", "", strings.TrimSuffix(changes.Diff, "\n"))
		}
	})
}

func showPlanLog(c *call) error {
	history, err := plans.Log(c.ctx(), c.ws)
	return c.show(history, err, func(p *printer) {
		if len(history.Events) == 0 {
			p.linef("Nothing is recorded for this plan yet.")
		}
		for _, e := range history.Events {
			p.linef("%s  %-8s  %s", p.paint(dim, e.At.Local().Format("2006-01-02 15:04")), e.By, e.Text)
		}
	})
}
