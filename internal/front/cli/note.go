package cli

import (
	"errors"
	"math"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/records"
)

func noteCommand() *cli.Command {
	return &cli.Command{
		Name: "note", Category: groupRecord, Usage: "remove, rename or merge notes, or say what they explain",
		Description: "A note's checks, diff, review notes and attachments go with it, and links to it are updated.",
		Subcommands: []*cli.Command{
			removeCommand(), moveCommand(), mergeCommand(),
			verdictCommand("confirm", "say that the failure is this note's", "will now bring back", true),
			verdictCommand("reject", "say that the failure is not this note's", "will no longer bring back", false),
			undoCommand(),
		},
	}
}

func removeCommand() *cli.Command {
	return &cli.Command{
		Name: "rm", ArgsUsage: "ID", Usage: "put a note in the store's trash",
		Action: action(oneWord, func(c *call) error {
			done, err := app.RemoveNote(c.ctx(), c.ws, c.word(0))
			return c.show(done, err, func(p *printer) {
				p.linef("Removed %s", p.paint(bold, done.ID))
				p.rearranged(done)
			})
		}),
	}
}

func moveCommand() *cli.Command {
	return &cli.Command{
		Name: "mv", ArgsUsage: "ID [NEW]", Usage: "give a note another id, or move it to the other store",
		Flags: []cli.Flag{
			switchFlag("user", "move it to your own store"), switchFlag("project", "move it to the project's store"),
		},
		Action: action(arity{1, 2}, func(c *call) error {
			to := notes.Destination{ID: c.word(1)}
			switch {
			case c.Bool("user") && c.Bool("project"):
				return errors.New("--user and --project are both set; give one")
			case c.Bool("user"):
				to.Store = records.UserStore
			case c.Bool("project"):
				to.Store = records.ProjectStore
			case to.ID == "":
				return errors.New("the note has nowhere to go; give a new id, --user or --project")
			}
			done, err := app.MoveNote(c.ctx(), c.ws, c.word(0), to)
			return c.show(done, err, func(p *printer) {
				p.linef("Moved to %s\n  %s", p.paint(bold, done.ID), p.paint(dim, shortPath(done.File)))
				p.rearranged(done)
			})
		}),
	}
}

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name: "merge", ArgsUsage: "KEEP OTHER…", Usage: "append notes to the first, and put them in the trash",
		Action: action(arity{2, math.MaxInt}, func(c *call) error {
			done, err := app.MergeNotes(c.ctx(), c.ws, c.word(0), c.Args().Tail())
			return c.show(done, err, func(p *printer) {
				p.linef("Merged %s into %s", strings.Join(done.Removed, ", "), p.paint(bold, done.ID))
				p.linef("  %s", p.paint(dim, shortPath(done.File)))
				p.rearranged(done)
			})
		}),
	}
}

func (p *printer) rearranged(done notes.Rearranged) {
	if len(done.Relinked) > 0 {
		p.linef("Links were changed in: %s", strings.Join(done.Relinked, ", "))
	}
	if len(done.Dangling) > 0 {
		p.linef("%s %s", p.paint(yellow, "Links now lead nowhere in:"), strings.Join(done.Dangling, ", "))
	}
	for _, trashed := range done.Trash {
		p.linef("To get %s back:\n  %s", trashed.ID, trashed.Restore)
	}
}

func (p *printer) duplicates(all []notes.Duplicates) {
	if len(all) > 0 {
		p.linef("\nNotes that quote the same failure; merge them if the cause is the same too:")
	}
	for _, duplicates := range all[:min(len(all), mostListed)] {
		p.linef("    %s", duplicates.Command)
	}
	if more := len(all) - mostListed; more > 0 {
		p.linef("    %d more; `fieldnotes lint` lists them", more)
	}
}
