package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/partial"
	"fieldnotes/internal/text/plain"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name: "review", Aliases: []string{"notes"}, Category: groupWork, ArgsUsage: "TARGET | --all",
		Usage:       "comment on what an agent made; read and answer such review notes",
		UsageText:   "fieldnotes review TARGET           its open notes, as Markdown\nfieldnotes review --all [--open]   every notes file\nfieldnotes review COMMAND …",
		Description: "A TARGET is a text file, a note's id, an article as SITE/REPORT, or a video project's path under REPORTS_DIR.",
		Flags:       []cli.Flag{switchFlag("all", "list every notes file"), switchFlag("open", "only what has an open note")},
		Action:      action(optionalWord, showReview),
		Subcommands: []*cli.Command{
			reviewStep("add", "TARGET TEXT", "add a note, as the operator", "Added", func(c *call) reviews.Change {
				return reviews.Change{
					Op: reviews.Add, Target: c.word(0), Text: c.word(1), Author: review.Operator,
					Quote: c.String("quote"), Section: c.String("section"), Anchor: []byte(c.String("anchor")),
				}
			},
				&cli.StringFlag{Name: "quote", Usage: "the note is about this `TEXT`, which stands there once"},
				&cli.StringFlag{Name: "section", Usage: "the note, or its quote, is in the section with this `ID` or title"},
				&cli.StringFlag{Name: "anchor", Usage: "any kind of anchor, as `JSON`"}),
			reviewStep("reply", "ID TEXT", "answer a note", "Replied to", func(c *call) reviews.Change {
				change := reviews.Change{Op: reviews.Reply, ID: c.word(0), Text: c.word(1)}
				if c.Bool("resolve") {
					change.Status = review.Resolved
				}
				return change
			}, switchFlag("resolve", "resolve it too")),
			reviewStatusStep("resolve", "close a note as done", "Resolved", review.Resolved),
			reviewStatusStep("wontfix", "close a note as declined", "Declined", review.WontFix),
			reviewStatusStep("reopen", "open a note again", "Reopened", review.Open),
			reviewStep("delete", "ID", "delete a note; the last one takes its file with it", "Deleted", func(c *call) reviews.Change {
				return reviews.Change{Op: reviews.Delete, ID: c.word(0)}
			}),
			reviewStep("source", "TARGET", "record which files the target is made from", "Recorded the source", func(c *call) reviews.Change {
				return reviews.Change{Op: reviews.SetSource, Target: c.word(0), Source: review.Source{Draft: c.String("draft"), Generator: c.String("generator"), How: c.String("how")}}
			},
				&cli.StringFlag{Name: "draft", Usage: "the `PATH` of the file to edit"},
				&cli.StringFlag{Name: "generator", Usage: "the `PATH` of the program that makes the target from it"},
				&cli.StringFlag{Name: "how", Usage: "`WHY` these are the right files"}),
		},
	}
}

func reviewStatusStep(name, usage, done, status string) *cli.Command {
	return reviewStep(name, "ID", usage, done, func(c *call) reviews.Change {
		return reviews.Change{Op: reviews.SetStatus, ID: c.word(0), Status: status}
	})
}

// reviewStep is a command that takes the words that args names, and makes one change.
func reviewStep(name, args, usage, done string, build func(*call) reviews.Change, flags ...cli.Flag) *cli.Command {
	names := strings.Fields(args)
	if names[0] == "ID" {
		flags = append(flags, &cli.StringFlag{Name: "target", Usage: "look for the note only on this `TARGET`"})
	}
	return &cli.Command{
		Name: name, ArgsUsage: args, Usage: usage,
		Flags: append(flags,
			&cli.StringFlag{Name: "as", Usage: "speak as `WHO`: operator or agent"},
			&cli.StringFlag{Name: "token", Usage: "refuse if the notes have changed since `TOKEN` was read"}),
		Action: action(arity{len(names), len(names)}, func(c *call) error {
			// An unset shell variable must not turn into a note on the whole, or a write without a token.
			for _, flag := range []string{"quote", "section", "anchor", "as", "token", "target"} {
				if c.IsSet(flag) && c.String(flag) == "" {
					return fmt.Errorf("--%s is empty; give it a value, or leave the flag out", flag)
				}
			}
			change := build(c)
			change.Target, change.Token = cmp.Or(change.Target, c.String("target")), c.String("token")
			change.Author = cmp.Or(c.String("as"), change.Author, review.Agent)
			changed, err := c.applyTyped(change)
			if err != nil {
				return err
			}
			warn(changed.Warning)
			return c.show(changed, nil, func(p *printer) {
				p.linef("%s", plain.Facts(safe(strings.TrimSpace(done+" "+string(p.paint(bold, changed.ID)))), p.paint(yellow, changed.Status), p.paint(dim, shortPath(changed.Target))))
			})
		}),
	}
}

// applyTyped makes a change whose note may be named by a part of its id.
func (c *call) applyTyped(change reviews.Change) (reviews.Changed, error) {
	changed, notFound := reviews.Apply(c.ctx(), c.ws, change)
	if change.ID == "" || !errors.Is(notFound, fault.ErrNotFound) {
		return changed, notFound
	}
	id, err := partial.Complete(reviews.IDs(c.ws, change.Target), change.ID, "review note")
	switch {
	case err != nil || id == change.ID:
		return changed, cmp.Or(err, notFound)
	case change.Op == reviews.Delete:
		return changed, partial.Refusal(change.ID, id)
	}
	change.ID = id
	return reviews.Apply(c.ctx(), c.ws, change)
}

func showReview(c *call) error {
	if c.Bool("all") && c.NArg() > 0 {
		return errors.New("--all takes no target; give one or the other")
	}
	if c.NArg() == 0 {
		return listReviews(c)
	}
	r, err := reviews.Get(c.ws, c.word(0))
	if c.Bool("open") {
		r.Notes = r.OpenNotes()
	}
	return c.show(r, err, func(p *printer) { p.block("", "", strings.TrimSuffix(r.Digest(), "\n")) })
}

func listReviews(c *call) error {
	listing, err := reviews.List(c.ws, c.Bool("open"))
	for _, problem := range listing.Problems {
		warn(problem.Error())
	}
	return c.show(listing, err, func(p *printer) {
		for _, file := range listing.Files {
			p.linef("%s  %s", p.paint(bold, shortPath(file.Target)), plain.Facts(file.Kind, fmt.Sprintf("%d open of %s", file.Open, plain.Count(file.Total, "note"))))
		}
		if len(listing.Files) == 0 && c.Bool("open") {
			p.linef("No open review notes found.")
		} else if len(listing.Files) == 0 {
			p.linef("No review notes found. Leave one with `fieldnotes review add FILE TEXT --quote WORDS`.")
		}
	})
}
