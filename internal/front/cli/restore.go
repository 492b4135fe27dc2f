package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/text/plain"
)

func patchCommand() *cli.Command {
	dryRun := switchFlag("dry-run", "say what would happen, and change nothing")
	tree := &cli.StringFlag{Name: "tree", Usage: "the tree's `NAME` in the trees setting"}
	clean := &cli.StringFlag{Name: "clean", Usage: "take the unpatched text from `RELEASE`, a folder or an archive"}
	return &cli.Command{
		Name: "patch", Category: groupPatches, Usage: "put lost patches back, take one out, port or import them",
		Subcommands: []*cli.Command{{
			Name: "apply", ArgsUsage: "[ID…]", Usage: "put back the named patches, or every live one that is MISSING",
			Description: "A patch goes in whole or not at all. Then it checks, and exits as check does.",
			Flags:       []cli.Flag{dryRun, switchFlag("conflicts", "write git's markers where a patch conflicts")},
			Action:      action(anyWords, applyPatches),
		}, {
			Name: "revert", ArgsUsage: "ID…", Usage: "take patches out of the tree",
			Description: "Exits 1 if one could not be taken out.",
			Flags:       []cli.Flag{dryRun}, Action: action(someWords, revertPatches),
		}, {
			Name: "refresh", ArgsUsage: "ID [FILE…]", Usage: "after a port by hand, keep today's diff and signs",
			Description: "It takes the edits in the patch's files, and in each FILE, that no other live patch has.",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "from-diff", Usage: "take the port from `FILE`, or - for standard input"},
				clean, allowSecretFlag(), skipBinaryFlag(),
			},
			Action: action(someWords, refreshPatch),
		}, {
			Name: "start", ArgsUsage: "PATH…", Usage: "remember files that git does not track, before you edit them",
			Flags: []cli.Flag{tree, clean}, Action: action(anyWords, startPatch),
		}, {
			Name: "import", ArgsUsage: "DIR|FILE", Usage: "register a patches folder, a quilt series or a mailbox",
			Description: "It can be run again. Exits 1 if a patch was refused.",
			Flags: []cli.Flag{
				tree, allowSecretFlag(), skipBinaryFlag(),
				&cli.StringFlag{Name: "patch-kind", Usage: "the `KIND`: " + strings.Join(note.PatchKinds, ", "),
					DefaultText: "bugfix"},
			},
			Action: action(oneWord, importPatches),
		}, {
			Name: "diff", ArgsUsage: "ID", Usage: "print a patch's kept diff", Action: action(oneWord, printDiff),
		}},
	}
}

func (c *call) survey() *patches.Survey { return patches.NewSurvey(c.ctx(), c.ws) }

func (c *call) moveRequest() (patches.Request, error) {
	request := patches.Request{IDs: c.Args().Slice(), DryRun: c.Bool("dry-run"), Markers: c.Bool("conflicts")}
	if slices.Contains(request.IDs, "") {
		return request, errors.New("an id is empty; name a patch, or leave it out")
	}
	return request, nil
}

func applyPatches(c *call) error {
	request, err := c.moveRequest()
	if err != nil {
		return err
	}
	moves, err := c.survey().Apply(request)
	c.exit = exitOf(moves.Check)
	return c.show(moves, err, func(p *printer) {
		if len(moves.Patches) == 0 {
			p.linef("No patch is MISSING, so nothing was applied.")
		}
		p.moves(moves)
		for _, result := range moves.Check.Patches {
			explained := func(m patches.Move) bool { return m.ID == result.ID && (m.Next != "" || moves.DryRun) }
			if result.Status != patch.OK && !slices.ContainsFunc(moves.Patches, explained) {
				p.linef("")
				p.result(result, false)
			}
		}
		p.linef("\n%s", p.paint(bold, moves.Check.Verdict))
		if moves.Check.Counts.OK > 0 {
			p.linef("%s", p.paint(dim, moves.Check.Caveat))
		}
	})
}

func revertPatches(c *call) error {
	request, err := c.moveRequest()
	if err != nil {
		return err
	}
	moves, err := c.survey().Revert(request)
	if slices.ContainsFunc(moves.Patches, func(m patches.Move) bool { return m.Next != "" }) {
		c.exit = exitBadInput
	}
	return c.show(moves, err, func(p *printer) { p.moves(moves) })
}

func (p *printer) moves(moves patches.Moves) {
	for _, move := range moves.Patches {
		look := green
		if move.Next != "" {
			look = red
		}
		p.linef("%s  %s", p.paint(look, fmt.Sprintf("%-8s", move.Result)), p.paint(bold, move.ID))
		p.clashes(move.Conflicts)
		if move.Next != "" {
			p.linef("  %s", move.Next)
		}
	}
	if moves.DryRun {
		p.linef("This was a dry run: nothing was changed.")
	}
}

func (p *printer) clashes(clashes []patch.Clash) {
	for _, clash := range clashes {
		p.linef("    %s", evidenceText(patch.Evidence{File: clash.File, Line: clash.Line, Detail: clash.Why}))
		if clash.Now == "" && clash.Wanted == "" {
			continue
		}
		p.block("      tree:  | ", "             | ", clash.Now)
		p.block("      patch: | ", "             | ", clash.Wanted)
	}
}

func refreshPatch(c *call) error {
	diff, err := c.document("from-diff")
	if err != nil {
		return err
	}
	port := patches.Port{ID: c.word(0), Paths: c.Args().Tail(), Diff: diff, Clean: c.String("clean"), Leave: c.leave()}
	if diff != nil && (len(port.Paths) > 0 || port.Clean != "") {
		return errors.New("--from-diff is the whole port, so it takes no other files and no --clean; give one or the other")
	}
	done, err := c.survey().Refresh(port)
	return c.show(done, offerAllowSecret(err), func(p *printer) {
		p.block("", "", done.Diff)
		p.linef("Refreshed %s with this diff. The patch is %s now.", p.paint(bold, done.ID),
			p.status(done.Status, done.Reason))
	})
}

func startPatch(c *call) error {
	if c.NArg() == 0 && c.String("clean") == "" {
		return errors.New("patch start needs a PATH; name the files or the folder that you will edit")
	}
	done, err := c.survey().Start(strings.TrimSpace(c.String("tree")), c.Args().Slice(), c.String("clean"))
	return c.show(done, err, func(p *printer) {
		p.linef("Remembered %s (%s).", strings.Join(done.Paths, ", "), plain.Count(done.Files, "file"))
		next := "fieldnotes new 'A title' --from-edits"
		if done.TreeName != "" {
			next += " --tree " + plain.ShellWord(done.TreeName)
		}
		p.linef("Make your edit, then run `%s`.", next)
	})
}

func importPatches(c *call) error {
	done, err := app.ImportPatches(c.ctx(), c.ws, app.PatchImport{
		From: c.word(0), Tree: strings.TrimSpace(c.String("tree")), PatchKind: c.String("patch-kind"),
		Leave: c.leave(),
	})
	if done.Refused > 0 {
		c.exit = exitBadInput
	}
	return c.show(done, err, func(p *printer) {
		for _, one := range done.Patches {
			if one.Why != "" {
				p.linef("%s   %s: %s", p.paint(red, one.Result), one.Source, one.Why)
			} else {
				p.linef("%-8s  %s", one.Result, one.ID)
			}
		}
		p.linef("\n%d imported, %d known already, %d refused", done.Imported, done.Known, done.Refused)
		p.linef("%s", p.paint(bold, done.Verdict))
	})
}

// printDiff gives a pipe the diff's own bytes, so that git apply and patch can read it.
func printDiff(c *call) error {
	kept, err := c.survey().Diff(c.word(0))
	if err == nil && !c.Bool("json") && !isTerminal(os.Stdout) {
		_, err = os.Stdout.WriteString(kept.Diff)
		return err
	}
	return c.show(kept, err, func(p *printer) { p.block("", "", strings.TrimSuffix(kept.Diff, "\n")) })
}
