package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/triage"
	"fieldnotes/internal/text/plain"
)

func triageCommand() *cli.Command {
	return &cli.Command{
		Name: "triage", Category: groupFind, ArgsUsage: "[FILE… | -]",
		Usage:       "say which faults in a log are known, and which are new",
		Description: "With no FILE it reads a pipe, or else the files of the setting \"logs\".",
		Flags: []cli.Flag{
			switchFlag("follow", "go on reading, and print each fault as it first appears"),
			switchFlag("changes", "print only the faults that no earlier --changes has printed"),
			&cli.StringFlag{Name: "fail-on", Usage: "exit with 5 if a fault of this `SORT` is not harmless: new or any"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "print in this `FORMAT`: text or markdown"},
		},
		Action: action(anyWords, runTriage),
	}
}

func runTriage(c *call) error {
	if err := c.checkTriageFlags(); err != nil {
		return err
	}
	paths := c.logs()
	layout := faultLayout{markdown: c.String("format") == "markdown", namesFiles: len(paths) > 1 || c.Bool("changes")}
	if c.Bool("follow") {
		return c.followLogs(paths, layout)
	}
	if !c.Bool("changes") {
		report, err := triage.Files(c.ctx(), c.ws, paths)
		c.judgeLogs(report)
		return c.show(report, err, func(p *printer) { p.triage(report, layout) })
	}
	return c.showLogChanges(paths, layout)
}

func (c *call) showLogChanges(paths []string, layout faultLayout) error {
	report, shown, err := triage.Changes(c.ctx(), c.ws, paths)
	err = c.show(report, err, func(p *printer) { p.logChanges(report, layout) })
	if err != nil {
		return err
	}
	c.judgeLogs(report)
	return c.endWith(shown())
}

func (c *call) checkTriageFlags() error {
	switch {
	case c.Bool("follow") && c.Bool("changes"):
		return errors.New("--follow and --changes are both set; give one")
	case c.IsSet("fail-on") && c.String("fail-on") != "new" && c.String("fail-on") != "any":
		return fmt.Errorf("--fail-on is %q; give new or any", c.String("fail-on"))
	case c.IsSet("format") && c.Bool("json"):
		return errors.New("--format and --json are both set; give one")
	}
	return plain.Allowed("--format", c.String("format"), []string{"text", "markdown"})
}

// logs returns what to read. For --changes a pipe adds to the setting, since a scheduler may give an empty one.
func (c *call) logs() []string {
	set := c.ws.Settings.Logs
	switch {
	case c.NArg() > 0:
		return c.Args().Slice()
	case hasPipe() && c.Bool("changes"):
		return append(slices.Clone(set), triage.Stdin)
	case !hasPipe() && len(set) > 0:
		return set
	case isTerminal(os.Stdin):
		fmt.Fprintln(os.Stderr, "Paste the log, then press Ctrl-D on an empty line.")
	}
	return []string{triage.Stdin}
}

// judgeLogs names the logs that were not read, and sets the exit code. Such a log must not pass for a clean one.
func (c *call) judgeLogs(report triage.Report) {
	for _, problem := range report.Problems {
		warn(problem.Error())
		c.exit = max(c.exit, exitBadInput)
	}
	failing := map[string][]app.FaultState{
		"new": {app.NewFault}, "any": {app.NewFault, app.RemediedFault, app.KnownFault},
	}[c.String("fail-on")]
	if report.Has(failing...) || failing != nil && report.Ungrouped > 0 {
		c.exit = exitFaults
	}
}

// endWith ends a command that has already shown its result.
func (c *call) endWith(err error) error {
	if err != nil {
		warn(err.Error())
		c.exit = max(c.exit, exitBadInput)
	}
	if c.exit == exitFine {
		return nil
	}
	return c.exit
}

func (c *call) followLogs(paths []string, layout faultLayout) error {
	p, begun := newPrinter(bufio.NewWriter(os.Stdout)), false
	err := triage.Follow(c.ctx(), c.ws, paths, func(report triage.Report) error {
		c.judgeLogs(report)
		if report.Ungrouped > 0 {
			warn(fmt.Sprintf("the logs have over %s distinct faults, and no more will be shown; start again", number(triage.MostFaults)))
		}
		if c.Bool("json") {
			return printEach(report.Faults)
		}
		if layout.markdown && !begun {
			p.faultTableHead()
		}
		begun = true
		p.faults(report.Faults, layout)
		return p.out.Flush()
	})
	if err != nil {
		return err
	}
	return c.endWith(nil)
}

func printEach(faults []app.Fault) error {
	for _, f := range faults {
		if err := printJSON(f); err != nil {
			return err
		}
	}
	return nil
}
