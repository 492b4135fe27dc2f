package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/app"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/watched"
	"fieldnotes/internal/text/plain"
)

// mostListed keeps a long list from pushing the verdict off the screen.
const mostListed = 20

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Category: groupDaily, Usage: "give one verdict over patches, edits, files and index, and what to do next",
		Description: "Exits as check does.",
		Flags: []cli.Flag{
			switchFlag("changes", "for schedulers: reindex, check, then record and print only what has changed"),
			switchFlag("triage", "with --changes: then print the new faults in the files of the setting \"logs\""),
		},
		Action: action(noWords, func(c *call) error {
			switch {
			case c.Bool("triage") && (!c.Bool("changes") || c.Bool("json")):
				return errors.New("--triage needs --changes, and prints only text; `fieldnotes triage --changes --json` gives JSON")
			case c.Bool("triage") && len(c.ws.Settings.Logs) > 0:
				return watchWithLogs(c)
			case c.Bool("changes"):
				return watch(c)
			}
			return diagnose(c)
		}),
	}
}

// diagnose adds a trial of the shell to what an agent's doctor tells, since it runs the user's start-up files.
func diagnose(c *call) error {
	trial := tryShell()
	d, err := agent.Doctor(c.ctx(), c.ws)
	tried := trial()
	if tried != nil && !tried.Watched {
		d.Concern("the shell is not watched")
	}
	c.exit = exitOf(d.Report)
	return c.show(struct {
		agent.Diagnosis
		Shell *watched.Status `json:"shell,omitempty"`
	}{d, tried}, err, func(p *printer) { p.diagnosis(d.Diagnosis, d.Agents, tried) })
}

func watch(c *call) error {
	run, err := app.Watch(c.ctx(), c.ws)
	c.exit = exitOf(run.Report)
	return c.show(run, err, func(p *printer) {
		for _, event := range run.Changes {
			p.linef("%s", eventText(event))
			if at := slices.IndexFunc(run.Patches, func(r patches.Result) bool { return r.ID == event.ID }); at >= 0 {
				p.change(run.Patches[at])
			}
		}
	})
}

// watchWithLogs reads the logs even if the doctor fails. It exits as the doctor does, unless only a log gave trouble.
func watchWithLogs(c *call) error {
	doctor := watch(c)
	c.exit = 0
	logs := c.showLogChanges(c.ws.Settings.Logs, faultLayout{namesFiles: true})
	if doctor == nil {
		return logs
	}
	if _, isCode := errors.AsType[exitCode](logs); logs != nil && !isCode {
		warn(logs.Error())
	}
	return doctor
}

func (p *printer) change(result patches.Result) {
	if result.Status == patch.Unknown {
		p.linef("    %s", evidenceText(result.Telling()[0]))
	}
	p.next(result)
}

func (p *printer) diagnosis(d app.Diagnosis, wirings []agent.Wiring, shell *watched.Status) {
	p.linef("%s", p.paint(bold, d.Verdict))
	p.linef("Store %s, %s", shortPath(d.Store), plain.Count(d.Notes, "note"))
	p.trees(d.Report)
	for _, result := range d.Patches {
		if result.Status != patch.OK {
			p.linef("")
			p.result(result, false)
		}
	}
	p.uncovered(d.Uncovered)
	p.lintErrors(d.Lint)
	p.duplicates(d.Lint.Duplicates)
	p.doubted(d.Doubted)
	p.leftOut(d)
	p.linef("")
	for _, why := range d.Unwatched {
		p.linef("Edits may have been missed: %s", why)
	}
	if d.Lint.Warnings > 0 {
		p.linef("%s; `fieldnotes lint` lists them", plain.Count(d.Lint.Warnings, "lint warning"))
	}
	if d.OpenReviews > 0 {
		p.linef("%s; `fieldnotes review --all --open` lists them", plain.Count(d.OpenReviews, "open review note"))
	}
	for _, plan := range d.Plans {
		p.linef("Plan %s: %s", plan.Title, plain.Facts(fmt.Sprintf("%d of %d done", plan.Done, plan.Steps),
			plain.Labelled("failed:", plan.Failed...), plain.Labelled("check changed:", plan.Flagged...), plain.Labelled("drift:", plan.Drift...), plan.Warning))
	}
	p.wirings(wirings)
	p.shell(shell)
	if d.Index.Healthy {
		p.linef("Index: healthy")
	} else {
		p.linef("Index: %s", p.paint(yellow, d.Index.Detail))
	}
	if d.Counts.OK > 0 {
		p.linef("%s", p.paint(dim, d.Caveat))
	}
}

func (p *printer) doubted(notes []app.Doubted) {
	for _, n := range notes[:min(len(notes), mostListed)] {
		p.linef("\n%s: %s", p.paint(bold, n.ID), n.Why)
		if len(n.Instead) > 0 {
			p.linef("  What helped instead:")
			p.block("    ", "    ", strings.Join(n.Instead, "\n"))
		}
		p.linef("  To update the note: %s", n.Command)
	}
}

func (p *printer) uncovered(edits []patches.Edit) {
	if len(edits) == 0 {
		return
	}
	for i, edit := range edits[:min(len(edits), mostListed)] {
		if i == 0 || edit.Tree != edits[i-1].Tree {
			p.linef("\nEdits in %s that no patch covers, and that an update may wipe:", shortPath(edit.Tree))
		}
		p.linef("    %s", edit)
	}
	if more := len(edits) - mostListed; more > 0 {
		p.linef("    %d more; --json lists them", more)
	}
	from := "--from-git"
	if edits[0].Started {
		from = "--from-edits"
	}
	p.linef("  Register one with `fieldnotes new 'A title' %s PATH`.", from)
}

func (p *printer) leftOut(d app.Diagnosis) {
	if len(d.LeftOut) == 0 {
		return
	}
	p.linef("\nLeft out of the included folders; include one by its own path to search it:")
	for _, left := range d.LeftOut[:min(len(d.LeftOut), mostListed)] {
		p.linef("    %s: %s", shortPath(left.Path), left.Message)
	}
	if more := len(d.LeftOut) - mostListed; more > 0 {
		p.linef("    %d more; --json lists them", more)
	}
}

func (p *printer) lintErrors(linted app.Linted) {
	if linted.Errors == 0 {
		return
	}
	p.linef("")
	failing := slices.DeleteFunc(slices.Clone(linted.Problems), func(f fault.Problem) bool { return f.Severity != fault.Error })
	for _, finding := range failing[:min(len(failing), mostListed)] {
		p.finding(finding)
	}
	if more := len(failing) - mostListed; more > 0 {
		p.linef("%d more; `fieldnotes lint` lists them", more)
	}
}
