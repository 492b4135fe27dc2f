package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/partial"
	"fieldnotes/internal/text/plain"
)

func planCommand() *cli.Command {
	return &cli.Command{
		Name: "canvas", Aliases: []string{"plan-canvas"}, Category: groupWork, Usage: "show the agent's plan, with the status that the work gives it",
		Flags:  []cli.Flag{switchFlag("mermaid", "print the plan as a Mermaid flowchart")},
		Action: action(anyWords, showPlan),
		Subcommands: []*cli.Command{
			{
				Name: "next", Usage: "show the boxes that are ready, and the open questions",
				Action: action(noWords, showNext),
			},
			{
				Name: "check", ArgsUsage: "BOX", Usage: "run a box's check, record the result and exit with its code",
				Action: action(oneWord, checkBox),
			},
			addBoxCommand(),
			boxCommand("done", "BOX", "mark a box that has no check as done"),
			boxCommand("reopen", "BOX", "take back that a box was marked done"),
			boxCommand("rename", "BOX TEXT", "reword a box; a redraw keeps your wording"),
			{
				Name: "diff", ArgsUsage: "BOX", Usage: "show what has changed in a box's files since the plan was drawn",
				Action: action(oneWord, diffBox),
			},
			{Name: "log", Usage: "show what happened to the plan, and when", Action: action(noWords, showPlanLog)},
			boxCommand("note", "BOX TEXT", "leave the agent a note on a box; '' clears it"),
			boxCommand("answer", "BOX TEXT", "answer a question"),
			boxCommand("adopt", "BOX [LABEL]", "make a drift part of the plan",
				&cli.StringFlag{Name: "into", Usage: "give its files to this `BOX`"}),
			boxCommand("unadopt", "BOX", "make an adopted drift a drift again"),
			boxCommand("undo", "BOX", "ask the agent to take a drift back"),
			boxCommand("remove", "BOX", "take a box out of the plan; the agent cannot bring it back"),
			boxCommand("restore", "BOX", "bring a removed box back"),
			boxCommand("accept", "BOX", "accept what the agent did to a flagged box"),
			{Name: "list", Usage: "list the plans of every session", Action: action(noWords, listPlans)},
			{Name: "drop", Usage: "delete the plan", Action: action(noWords, dropPlan)},
			{
				Name: "catch-up", Hidden: true, Usage: "for hooks: bring the plan up to date, however long that takes",
				Action: action(noWords, func(c *call) error { return plans.CatchUp(c.ctx(), c.ws) }),
			},
		},
	}
}

func showPlan(c *call) error {
	if c.Args().Present() {
		return fmt.Errorf("there is no command `canvas %s`; see `fieldnotes canvas --help`", plain.Shorten(c.Args().First(), 60))
	}
	view, err := plans.Show(c.ctx(), c.ws)
	if err != nil {
		return err
	}
	warn(view.Warning)
	if !c.Bool("mermaid") {
		return c.show(view, nil, func(p *printer) { p.plan(view) })
	}
	chart := view.Plan.Mermaid()
	return c.show(struct {
		plans.View
		Mermaid string `json:"mermaid"`
	}{view, chart}, nil, func(p *printer) { p.block("", "", strings.TrimSpace(chart)) })
}

func showNext(c *call) error {
	next, err := plans.Next(c.ctx(), c.ws)
	warn(next.Warning)
	return c.show(next, err, func(p *printer) { p.upcoming(next) })
}

// boxCommand is a command that edits one box. Its words after the first are one text.
func boxCommand(name, args, usage string, flags ...cli.Flag) *cli.Command {
	words := map[string]arity{"BOX": oneWord, "BOX [LABEL]": someWords, "BOX TEXT": {2, math.MaxInt}}[args]
	return &cli.Command{
		Name: name, ArgsUsage: args, Usage: usage, Flags: flags,
		Action: action(words, func(c *call) error {
			box, err := c.boxID(c.word(0))
			if err == nil && name == "remove" && box != c.word(0) {
				err = partial.Refusal(c.word(0), box)
			}
			into, intoErr := c.boxID(c.String("into"))
			if err = cmp.Or(err, intoErr); err != nil {
				return err
			}
			edit := plan.Edit{Op: name, Box: box, Text: strings.Join(c.Args().Tail(), " "), Into: into}
			updated, err := plans.Edit(c.ctx(), c.ws, edit)
			warn(updated.Warning)
			return c.show(updated, err, func(p *printer) {
				if updated.Applied == 0 {
					p.linef("That was already so: %s", updated.Changes[0])
				} else {
					p.linef("The agent will read: %s", updated.Changes[0])
				}
			})
		}),
	}
}

// boxID completes the id that a person has typed. The page and the tools give whole ids, and one of theirs that
// is out of date must not pass for a part of another.
func (c *call) boxID(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	return partial.Complete(plans.BoxIDs(c.ctx(), c.ws, typed), typed, "box")
}

func checkBox(c *call) error {
	box, err := c.boxID(c.word(0))
	if err != nil {
		return err
	}
	stdout := os.Stdout
	if c.Bool("json") {
		stdout = os.Stderr
	}
	output := plain.EndsBuffer{Head: 256 << 10, Tail: 256 << 10} // the first error and the last
	out, errOut := io.MultiWriter(&output, stdout), io.MultiWriter(&output, os.Stderr)
	started := time.Now()
	checked, err := plans.Check(c.ctx(), c.ws, box, out, errOut)
	if stopped, ok := errors.AsType[shell.Interrupted](err); ok {
		err = fmt.Errorf("the check was %w, so no result was recorded; run it again to get one", err)
		report(err, c.Bool("json"))
		return exitCode(stopped.ExitCode())
	}
	if err == nil {
		c.adviseOnCheck(checked, started, output.WholeLines())
	}
	verdict := fmt.Sprintf("box %s is %s (exit %d)", checked.ID, checked.Status, checked.Exit)
	if checked.NotCounted != "" {
		verdict = fmt.Sprintf("exit %d does not count for box %s: %s", checked.Exit, checked.ID, checked.NotCounted)
	}
	c.exit = exitCode(checked.Exit)
	// Standard output is the check's own.
	return c.show(checked, err, func(*printer) {
		warn(plain.Facts(verdict, plain.Labelled("ready:", checked.Ready...),
			plain.Labelled("FLAGGED:", checked.Flagged...)))
	})
}

// adviseOnCheck treats a check as `run` treats its command. A pass counts too: it may have mended a failure.
func (c *call) adviseOnCheck(checked plans.Checked, started time.Time, output string) {
	where, colour := c.options(), newPrinter(nil).colour && isTerminal(os.Stderr)
	where.Warn = nil // the store has been opened once, with its warnings
	event := runEvent(nil, started, checked.Exit, output)
	event.Command, event.Dir = checked.Command, checked.Root
	if err := advise(c.ctx(), where, event, os.Stderr, colour); err != nil && checked.Exit != 0 {
		warn(err.Error())
	}
}

func listPlans(c *call) error {
	listed, err := plans.List(c.ctx(), c.ws)
	for _, problem := range listed.Problems {
		warn(problem.Error())
	}
	return c.show(listed, err, func(p *printer) { p.plans(listed.Plans) })
}

func dropPlan(c *call) error {
	dropped, err := plans.Drop(c.ctx(), c.ws)
	return c.show(dropped, err, func(p *printer) { p.linef("Dropped the plan %s (%s).", p.paint(bold, dropped.Title), dropped.PlanID) })
}
