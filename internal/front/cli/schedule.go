package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/schedule"
	"fieldnotes/internal/workspace"
)

func scheduleCommand() *cli.Command {
	return &cli.Command{
		Name: "schedule", Category: groupPatches, ArgsUsage: "install|remove|status",
		Usage: "run `doctor --changes` on a timer, or from the tree's git hooks",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "every", Usage: "the timer's `PERIOD`, such as 15m, 6h or 1d", DefaultText: "1h"},
			&cli.StringFlag{Name: "with", Usage: "the `SCHEDULER`: systemd, cron, launchd or git", DefaultText: "the system's; for remove and status, all"},
			switchFlag("print", "show the files, and change nothing"),
		},
		Action: action(oneWord, runSchedule),
	}
}

func runSchedule(c *call) error {
	verb, known := map[string]struct {
		run  func(context.Context, *workspace.Workspace, schedule.Request) (schedule.Result, error)
		done string
	}{
		"install": {schedule.Install, "Installed"}, "remove": {schedule.Remove, "Removed"}, "status": {schedule.Status, "Installed"},
	}[c.word(0)]
	if !known {
		return errors.New("usage: fieldnotes schedule install|remove|status; see `fieldnotes schedule --help`")
	}
	request := schedule.Request{With: c.String("with"), Every: c.String("every"), Print: c.Bool("print"), Config: c.String("config"), CoreRoot: c.String("core-root")}
	result, err := verb.run(c.ctx(), c.ws, request)
	return c.show(result, err, func(p *printer) {
		if len(result.Schedules) == 0 {
			p.linef("No schedule is installed for %s.", shortPath(c.ws.Dir))
		}
		for _, entry := range result.Schedules {
			if request.Print {
				p.scheduleFiles(entry.Files)
				continue
			}
			p.linef("%s with %s:", verb.done, p.paint(bold, entry.With))
			for _, file := range entry.Files {
				p.linef("  %s", file.Path)
			}
			if entry.Note != "" {
				p.linef("%s", entry.Note)
			}
		}
	})
}

// scheduleFiles prints a single file bare, so that it can be piped to its place.
func (p *printer) scheduleFiles(files []schedule.File) {
	for _, file := range files {
		if len(files) > 1 {
			p.linef("# %s", file.Path)
		}
		p.block("", "", strings.TrimSuffix(file.Content, "\n"))
	}
}
