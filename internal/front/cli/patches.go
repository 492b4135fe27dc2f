package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
)

func patchFlags() []cli.Flag {
	const forPatch = "For a patch:"
	return []cli.Flag{
		&cli.StringFlag{Name: "patch-kind", Category: forPatch, Usage: "the `KIND`: " + strings.Join(note.PatchKinds, ", ")},
		&cli.StringFlag{Name: "patch-short", Category: forPatch, Usage: "a short `NAME`; by default the title, shortened"},
		&cli.StringFlag{Name: "tree", Category: forPatch, Usage: "the tree's `NAME` in the trees setting"},
		switchFlag("from-git", "derive the signs from the tree's uncommitted edits: those in each PATH, or all", forPatch),
		switchFlag("from-edits", "derive the signs from the edits since 'patch start': those in each PATH, or all",
			forPatch),
		&cli.StringFlag{Name: "clean", Category: forPatch,
			Usage: "derive the signs from how the tree differs from the unpatched `RELEASE`, a folder or an archive"},
		&cli.StringFlag{Name: "from-diff", Category: forPatch, Usage: "derive the signs from the diff in `FILE`, or - for standard input"},
		&cli.StringFlag{Name: "checks", Category: forPatch, Usage: "take hand-made signs from `FILE`"},
		skipBinaryFlag(forPatch),
	}
}

func skipBinaryFlag(category ...string) cli.Flag {
	return switchFlag("skip-binary", "take a diff without its binary files, which are then never checked", category...)
}

func (c *call) leave() patches.Leave {
	return patches.Leave{AllowSecret: c.Bool("allow-secret"), SkipBinary: c.Bool("skip-binary")}
}

func (c *call) patchInput() (app.PatchInput, error) {
	_, paths := c.titleAndPaths()
	in := app.PatchInput{
		PatchKind: c.String("patch-kind"), PatchShort: c.String("patch-short"), Tree: c.String("tree"),
		Origin: patches.Origin{FromGit: c.Bool("from-git"), FromEdits: c.Bool("from-edits") || c.IsSet("clean"),
			Paths: paths, Clean: c.String("clean"), Leave: c.leave()},
	}
	piped := 0
	for _, flag := range []string{"body-file", "from-diff", "checks"} {
		if c.String(flag) == "-" {
			piped++
		}
	}
	switch {
	case piped > 1:
		return in, errors.New("only one flag can read standard input; give the other a file")
	case c.IsSet("clean") && (in.Origin.Clean == "" || in.Origin.FromGit || c.IsSet("from-diff")):
		return in, errors.New("--clean takes a folder or an archive, in place of --from-git and --from-diff; give one")
	case in.Origin.FromEdits && (in.Origin.FromGit || c.IsSet("from-diff")):
		return in, errors.New("--from-edits is set beside --from-git or --from-diff; give one")
	case in.Origin.FromGit && c.IsSet("from-diff"):
		return in, errors.New("--from-git and --from-diff are both set; give one")
	}
	var err error
	if in.Origin.Diff, err = c.document("from-diff"); err == nil {
		in.Origin.Checks, err = c.document("checks")
	}
	return in, err
}

// document reads the file that a flag names, if it is set.
func (c *call) document(flag string) (*patches.Document, error) {
	if !c.IsSet(flag) {
		return nil, nil
	}
	name := c.String(flag)
	data, err := readInput(name)
	if name == "-" {
		name = "standard input"
	}
	return &patches.Document{Name: name, Data: data}, err
}

// onPatches is the action of a command for one patch, or with no word for all. An empty word must
// not come to mean "all".
func onPatches(run func(c *call, survey *patches.Survey, id string) error) cli.ActionFunc {
	return action(optionalWord, func(c *call) error {
		if c.NArg() == 1 && c.word(0) == "" {
			return errors.New("the id is empty; leave it out to mean every patch")
		}
		return run(c, c.survey(), c.word(0))
	})
}

// exitOf returns the code that tells the worst of a report.
func exitOf(report patches.Report) exitCode {
	if report.Absent != nil {
		return exitNotFound
	}
	return map[patch.Status]exitCode{patch.Unknown: exitUnknown, patch.Missing: exitMissing}[report.Status]
}

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Category: groupPatches, ArgsUsage: "[ID]", Usage: "say what is left of each live patch, with evidence",
		Description: "Exits 3 if any patch is UNKNOWN, else 2 if any is MISSING, and 4 if a tree is not there.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "against", Usage: "before an update: judge the `RELEASE` (a git ref, a folder or an archive) in place of the working files"}},
		Action: onPatches(func(c *call, survey *patches.Survey, id string) (err error) {
			var report patches.Report
			if c.IsSet("against") {
				report, err = survey.CheckAgainst(id, c.String("against"))
			} else {
				report, err = survey.Check(id)
			}
			c.exit = exitOf(report)
			return c.show(report, err, func(p *printer) { p.report(report, id != "") })
		}),
	}
}

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Category: groupPatches, ArgsUsage: "[ID]", Usage: "say when each verdict changed, and on which version",
		Action: onPatches(func(c *call, survey *patches.Survey, id string) (err error) {
			history, err := survey.History(id)
			return c.show(history, err, func(p *printer) {
				if len(history.Events) == 0 {
					p.linef("No history yet. It starts when you register a patch, and `fieldnotes schedule install` keeps it up to date.")
				}
				for _, event := range history.Events {
					p.linef("%s  %s", p.paint(dim, event.Time), eventText(event))
				}
			})
		}),
	}
}

func eventText(event patches.Event) string {
	if event.Kind == patches.PatchEvent && event.Version != "" {
		return event.Message + ", on version " + event.Version
	}
	return event.Message
}
