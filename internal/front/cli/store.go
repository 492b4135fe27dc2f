package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

func overview(c *call) error {
	o, err := app.GatherOverview(c.ctx(), c.ws)
	return c.show(o, err, func(p *printer) {
		if !o.Exists && o.Notes == 0 {
			p.welcome(o.Store)
			p.keeping(o)
			return
		}
		p.linef("%s", p.paint(bold, o.Store))
		p.linef("%s", plain.Facts(plain.Count(o.Notes, "note"), counts(o.Types), counts(o.Statuses)))
		for _, other := range records.Kinds[1:] {
			if o.Kinds[other] > 0 && other != records.Failure {
				p.linef("%s", plain.Count(o.Kinds[other], other+" record"))
			}
		}
		if o.Status == patch.OK {
			p.linef("%s", o.Verdict)
		} else {
			p.linef("%s; `fieldnotes doctor` says what to do", p.paint(yellow, o.Verdict))
		}
		if len(o.Problems) > 0 {
			p.linef("%s with a problem; `fieldnotes reindex` lists them", plain.Count(len(o.Problems), "file"))
		}
		if !o.AI {
			p.linef("AI access is off; `fieldnotes ai on` allows it")
		}
		p.keeping(o)
	})
}

func (p *printer) welcome(dir string) {
	p.linef("There is no store yet. Your first note creates one in %s:\n", dir)
	p.linef("  fieldnotes new --title \"What breaks\" --summary \"Why, and the fix\"\n")
	p.linef("  fieldnotes setup                  connect your shell and agents")
	p.linef("  fieldnotes init                   keep notes with this project, in ./.fieldnotes")
	p.linef("  fieldnotes --include DIR WORDS…   search documents that you already have")
	p.linef("  fieldnotes --help                 all commands")
}

// counts lists names by how many there are of each.
func counts(byName map[string]int) string {
	names := slices.SortedFunc(maps.Keys(byName), func(a, b string) int { return cmp.Or(byName[b]-byName[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %s", byName[name], name)
	}
	return strings.Join(names, ", ")
}

func initCommand() *cli.Command {
	run := func(c *call) error {
		where := c.options()
		where.Dir = cmp.Or(workspace.Named(where.Dir), workspace.ProjectFolder)
		ws, created, err := workspace.Init(c.ctx(), where)
		if err != nil {
			return err
		}
		made := struct {
			Store   string `json:"store"`
			Created bool   `json:"created"`
		}{ws.Dir, created}
		return c.show(made, nil, func(p *printer) {
			if made.Created {
				p.linef("Created the store %s. Record a note with `fieldnotes new`.", shortPath(made.Store))
			} else {
				p.linef("The store %s is ready, and its settings are trusted.", shortPath(made.Store))
			}
		})
	}
	return &cli.Command{
		Name: "init", Category: groupStore, Usage: "make ./.fieldnotes, or the store that was named, and trust its settings",
		Action: storeless(noWords, run),
	}
}

func reindexCommand() *cli.Command {
	return &cli.Command{
		Name: "reindex", Aliases: []string{"index"}, Category: groupStore, Usage: "mirror the files into the index, and mend INDEX.md",
		Flags: []cli.Flag{switchFlag("full", "read every file and check the whole index, trusting no file times")},
		Action: action(noWords, func(c *call) error {
			report, err := find.Reindex(c.ctx(), c.ws, c.Bool("full"))
			return c.show(report, err, func(p *printer) {
				for _, problem := range report.Problems {
					p.linef("%s", fault.Problem{Path: shortPath(problem.Path), Line: problem.Line, Message: problem.Message})
				}
				p.linef("%d added, %d updated, %d removed, %d unchanged, %s", report.Added, report.Updated, report.Removed, report.Unchanged, plain.Count(len(report.Problems), "problem"))
			})
		}),
	}
}

func lintCommand() *cli.Command {
	return &cli.Command{
		Name: "lint", Category: groupStore, Usage: "name what is wrong with the files; exits 1 on errors",
		Action: action(noWords, func(c *call) error {
			linted, err := app.Lint(c.ctx(), c.ws)
			if linted.Errors > 0 {
				c.exit = exitBadInput
			}
			return c.show(linted, err, func(p *printer) {
				for _, finding := range linted.Problems {
					p.finding(finding)
				}
				p.linef("%s checked: %s, %s", plain.Count(linted.Checked, "note"), plain.Count(linted.Errors, "error"), plain.Count(linted.Warnings, "warning"))
			})
		}),
	}
}

func (p *printer) finding(f fault.Problem) {
	look := yellow
	if f.Severity == fault.Error {
		look = red
	}
	p.linef("%s:%d: %s: %s", shortPath(f.Path), f.Line, p.paint(look, string(f.Severity)), f.Message)
}
