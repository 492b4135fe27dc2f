package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/plain"
)

func failuresCommand() *cli.Command {
	return &cli.Command{
		Name: "failures", Category: groupFind, Usage: "list, show, forget or learn failures",
		Description: "Hooks and `run` keep each failed command and what mended it, masked and for you alone.\n" +
			`To keep none, put {"field-notes": {"failures": false}} in ~/.config/fieldnotes/config.jsonc.`,
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "list them, those that keep coming back first",
				Flags:  []cli.Flag{switchFlag("all", "list work in progress and typos too")},
				Action: action(noWords, listFailures),
			},
			{Name: "show", ArgsUsage: "ID", Usage: "show one in full", Action: action(oneWord, showFailure)},
			{
				Name: "forget", ArgsUsage: "ID | --all", Usage: "remove one, or all, for good",
				Flags:  []cli.Flag{switchFlag("all", "forget every failure")},
				Action: action(optionalWord, forgetFailures),
			},
			learnCommand(),
		},
	}
}

func listFailures(c *call) error {
	list, err := failures.List(c.ws)
	result := struct {
		Failures []failed.Summary `json:"failures"`
	}{[]failed.Summary{}}
	for _, r := range list {
		result.Failures = append(result.Failures, r.Summary)
	}
	return c.show(result, err, func(p *printer) {
		shown, minor := list, 0
		if !c.Bool("all") {
			shown, minor = failures.Fold(list)
		}
		for _, r := range shown {
			p.listedFailure(r)
		}
		if minor > 0 {
			p.linef("%s", p.paint(dim, plain.Count(minor, "failure")+" of work in progress and typos; --all lists them."))
		}
		if len(list) == 0 {
			p.linef("No failures are kept. Hooks (`fieldnotes setup`) and `fieldnotes run -- COMMAND` keep them.")
		}
	})
}

func (p *printer) listedFailure(r *failed.Record) {
	const longestCommand, longestRemedy = 60, 140
	p.linef("%s  %s", p.paint(dim, r.ID), p.paint(bold, r.Title()))
	command := plain.Shorten(failed.FirstLine(r.Command), longestCommand)
	p.linef("              %s", plain.Facts(p.failureState(r.Summary), p.paint(dim, command)))
	if best := r.Best(); best != nil {
		p.linef("              %s (%s)", plain.Shorten(best.InShort(), longestRemedy), best.Record())
	}
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }

func (p *printer) failureState(f failed.Summary) safe {
	look := green
	if f.State == failed.Open || f.State == failed.Flaky {
		look = yellow
	}
	state := strings.TrimSpace(string(f.State) + " " + f.Note)
	return plain.Facts(p.paint(look, state), p.paint(dim, plain.Count(f.Count, "time")+", last on "+day(f.LastSeen)))
}

func showFailure(c *call) error {
	r, err := failures.Get(c.ws, c.word(0))
	if err != nil {
		return err
	}
	return c.show(r.Failure, nil, func(p *printer) {
		p.linef("%s", p.paint(bold, r.Title()))
		p.linef("%s", plain.Facts(p.failureState(r.Summary), p.paint(dim, "first on "+day(r.FirstSeen)+" · "+r.ID)))
		status := "its status was hidden"
		if r.Exit != nil {
			status = fmt.Sprint("exit code ", *r.Exit)
		}
		p.linef("%s\n", p.paint(dim, plain.Facts(r.Folder, status)))
		p.block("$ ", "  ", r.Command)
		if r.Excerpt != "" {
			p.block("  ", "  ", r.Excerpt)
		}
		p.steps("It failed again after:", r.Tried)
		for _, remedy := range r.Remedies {
			p.steps(remedy.Heading()+":", remedy.Steps)
		}
		if r.Note == "" {
			p.linef("\n%s", p.paint(dim, "`fieldnotes new --from-failure "+r.ID+"` makes a note of it."))
		}
	})
}

func (p *printer) steps(heading string, steps []failed.Step) {
	if len(steps) > 0 {
		p.linef("\n%s", p.paint(bold, heading))
	}
	for _, step := range steps {
		if step.Command != "" {
			p.block("  $ ", "    ", step.Command)
		} else if p.linef("  %s", step.Line()); step.Diff != "" {
			p.block("    ", "    ", step.Diff)
		}
	}
}

func forgetFailures(c *call) error {
	if c.Bool("all") != (c.NArg() == 0) || c.NArg() > 0 && c.word(0) == "" {
		return errors.New("give the whole id of one failure, or --all; `fieldnotes failures list` shows the ids")
	}
	gone, err := app.ForgetFailures(c.ctx(), c.ws, c.word(0))
	result := struct {
		Forgotten []string `json:"forgotten"`
	}{gone}
	return c.show(result, err, func(p *printer) { p.linef("Forgot %s.", plain.Count(len(gone), "failure")) })
}

func (p *printer) recalled(r *failures.Recalls) safe {
	if r == nil {
		return ""
	}
	return p.paint(dim, r.Words())
}

// keeping names the failure that most needs a note, and says that failures are kept.
func (p *printer) keeping(o app.Overview) {
	if o.NeedsNote != nil {
		p.linef("%s", failures.NeedLine(*o.NeedsNote))
	}
	if o.KeepsFailures {
		p.linef("\n%s", p.paint(dim, failures.Kept))
	}
}

// mostRecurring shows what a note is most needed for, and the command that writes it.
func (p *printer) mostRecurring(list []*failed.Record) {
	const longestRemedy = 140
	if len(list) > 0 {
		p.linef("\nThese came back most:")
	}
	for _, r := range list {
		p.linef("\n%s", p.paint(bold, r.Title()))
		p.linef("  Met in %s. It %s", plain.Count(r.Chats(failed.Anywhere), "chat"), plain.Shorten(r.Best().InShort(), longestRemedy))
		p.linef("  %s", p.paint(dim, "fieldnotes new --from-failure "+r.ID))
	}
}
