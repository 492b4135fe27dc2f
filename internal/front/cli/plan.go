package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/shell"
)

func canvasCommand() *cli.Command {
	asOp := func(op string) func(id, text string) canvas.Edit {
		return func(id, text string) canvas.Edit {
			return canvas.AsOperator(canvas.Op{Op: op, ID: id, Answer: text, Label: text})
		}
	}
	return &cli.Command{
		Name: "canvas", Aliases: []string{"plan-canvas"}, Category: groupWork, Usage: "show the agent's plan, with the status that the work gives it",
		Flags:  []cli.Flag{switchFlag("mermaid", "print the plan as a Mermaid flowchart")},
		Action: action(showCanvas),
		Subcommands: []*cli.Command{
			{Name: "next", Usage: "show the boxes that are ready, and the open questions", Action: action(showNext)},
			{Name: "check", ArgsUsage: "BOX", Usage: "run a box's check, record the result and exit with its code", Action: action(checkBox)},
			boxCommand("note", "BOX TEXT", "leave the agent a note on a box; '' clears it", canvas.SetNote),
			boxCommand("answer", "BOX TEXT", "answer a question", asOp("answer")),
			boxCommand("adopt", "BOX [LABEL]", "make a drift part of the plan", asOp("adopt")),
			boxCommand("undo", "BOX", "ask the agent to take a drift back", func(id, _ string) canvas.Edit { return canvas.AskRevert(id) }),
			boxCommand("remove", "BOX", "take a box out of the plan; the agent cannot bring it back", asOp("remove")),
			boxCommand("restore", "BOX", "bring a removed box back", asOp("restore")),
			boxCommand("accept", "BOX", "accept that the agent changed or dropped a failing check", func(id, _ string) canvas.Edit { return canvas.Accept(id) }),
			{Name: "list", Usage: "list the plans of every session", Action: action(listCanvases)},
			{Name: "drop", Usage: "delete the plan", Action: action(dropCanvas)},
		},
	}
}

func showCanvas(c *call) error {
	if c.Args().Present() {
		return fmt.Errorf("there is no command `canvas %s`; see `fieldnotes canvas --help`", plain.Shorten(c.Args().First(), 60))
	}
	view, err := plans.Show(c.ctx(), c.ws)
	if err != nil {
		return err
	}
	warn(view.Warning)
	if !c.Bool("mermaid") {
		return c.show(view, func(p *printer) { p.canvas(view) })
	}
	chart := view.Canvas.Mermaid()
	return c.show(struct {
		plans.View
		Mermaid string `json:"mermaid"`
	}{view, chart}, func(p *printer) { p.block("", "", strings.TrimSpace(chart)) })
}

func showNext(c *call) error {
	if _, err := c.words(0, 0); err != nil {
		return err
	}
	next, err := plans.Next(c.ctx(), c.ws)
	if err != nil {
		return err
	}
	warn(next.Warning)
	return c.show(next, func(p *printer) { p.upcoming(next) })
}

// boxCommand is a command that edits one box. Its words after the first are one text.
func boxCommand(name, args, usage string, edit func(id, text string) canvas.Edit) *cli.Command {
	least, most := 1, -1
	switch args {
	case "BOX":
		most = 1
	case "BOX TEXT":
		least = 2
	}
	return &cli.Command{
		Name: name, ArgsUsage: args, Usage: usage,
		Action: action(func(c *call) error {
			words, err := c.words(least, most)
			if err != nil {
				return err
			}
			updated, err := plans.Edit(c.ctx(), c.ws, edit(words[0], strings.Join(words[1:], " ")))
			if err != nil {
				return err
			}
			warn(updated.Warning)
			return c.show(updated, func(p *printer) { p.linef("The agent will read: %s", updated.Changes[0]) })
		}),
	}
}

func checkBox(c *call) error {
	words, err := c.words(1, 1)
	if err != nil {
		return err
	}
	terminal := plans.Terminal{Stdout: os.Stdout, Stderr: os.Stderr, Announce: func(check, root string) {
		warn(fmt.Sprintf("running in %s: %s", root, check))
	}}
	if c.Bool("json") {
		terminal.Stdout = os.Stderr
	}
	checked, err := plans.Check(c.ctx(), c.ws, words[0], terminal)
	if stopped, ok := errors.AsType[shell.Interrupted](err); ok {
		err = fmt.Errorf("the check was %w, so no result was recorded; run it again to get one", err)
		if c.Bool("json") {
			fmt.Printf("%s\n", jsonio.Failure(err))
		} else {
			warn(err.Error())
		}
		return exitCode(stopped.ExitCode())
	}
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return cmp.Or[error](printJSON(checked), exitCode(checked.Exit))
	}
	verdict := fmt.Sprintf("box %s is %s (exit %d)", checked.ID, checked.Status, checked.Exit)
	if checked.NotCounted != "" {
		verdict = fmt.Sprintf("exit %d does not count for box %s: %s", checked.Exit, checked.ID, checked.NotCounted)
	}
	warn(facts(verdict, labelled("ready:", checked.Ready), labelled("FLAGGED:", checked.Flagged)))
	return exitCode(checked.Exit)
}

func listCanvases(c *call) error {
	if _, err := c.words(0, 0); err != nil {
		return err
	}
	listed, err := plans.List(c.ctx(), c.ws)
	if err != nil {
		return err
	}
	for _, problem := range listed.Problems {
		warn(problem.Error())
	}
	return c.show(listed, func(p *printer) { p.canvases(listed.Canvases) })
}

func dropCanvas(c *call) error {
	if _, err := c.words(0, 0); err != nil {
		return err
	}
	dropped, err := plans.Drop(c.ctx(), c.ws)
	if err != nil {
		return err
	}
	return c.show(dropped, func(p *printer) { p.linef("Dropped the plan %s (%s).", p.paint(bold, dropped.Title), dropped.PlanID) })
}
