package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/text/plain"
)

// plan prints the plan in stages: a box waits only for boxes of earlier stages.
func (p *printer) plan(view plans.View) {
	c := view.Plan
	steps := c.Where((*plan.Box).IsStep)
	done := c.Where(func(b *plan.Box) bool { return b.IsStep() && b.Status == plan.Done })
	p.linef("%s  %s", p.paint(bold, c.Title), p.paint(dim, plain.Facts(shortPath(c.Root), c.ID, fmt.Sprint("revision ", c.Revision))))
	p.linef("%s", plain.Facts(safe(fmt.Sprintf("%d of %d done", len(done), len(steps))),
		p.paint(bold, plain.Labelled("ready:", view.Ready...)),
		p.paint(red, plain.Labelled("FLAGGED:", view.Flagged...))))
	width := 0
	for _, b := range c.Boxes {
		width = max(width, min(utf8.RuneCountInString(b.ID), 24))
	}
	for n, stage := range c.Stages() {
		p.linef("")
		for i, b := range stage {
			first, rest := " ├─", " │ "
			if i == 0 {
				first = fmt.Sprintf("%2d─", n+1)
			}
			if i == len(stage)-1 {
				first, rest = strings.Replace(first, "├", "└", 1), "   "
			}
			p.box(c, b, first, rest, width)
		}
	}
	if others := c.Where(func(b *plan.Box) bool { return !b.IsStep() }); len(others) > 0 {
		p.linef("\n%s", p.paint(bold, "Outside the plan"))
		for _, b := range others {
			p.box(c, b, "   ", "   ", width)
		}
	}
	if slices.ContainsFunc(c.Boxes, (*plan.Box).IsDrift) {
		p.linef("\n%s", p.paint(dim, "Keep a drift with `fieldnotes canvas adopt BOX`, or send it back with `fieldnotes canvas undo BOX`."))
	}
	if len(view.UserEdits) > 0 {
		p.linef("\n%s", p.paint(dim, "The agent has yet to read "+plain.Count(len(view.UserEdits), "edit")+" of yours."))
	}
}

func (p *printer) boxState(b *plan.Box) safe {
	mark := map[string]string{"done": "✓", "doing": "◐", "failed": "✗", "todo": "○", "open": "?", "drift": "!"}
	look := map[string]style{
		"done": green, "doing": yellow, "failed": red, "todo": bold, "open": highlight, "drift": highlight,
	}
	return p.paint(cmp.Or(look[b.State()], dim), fmt.Sprintf("%s %-7s", cmp.Or(mark[b.State()], "·"), b.State()))
}

// box prints a box's line and its details, after the margins first and rest.
func (p *printer) box(c *plan.Plan, b *plan.Box, first, rest string, idWidth int) {
	var order safe
	switch blockers := c.Blockers(b); {
	case c.IsReady(b):
		order = p.paint(green, "← ready")
	case b.IsStep() && len(blockers) > 0:
		order = p.paint(yellow, plain.Labelled("← waits for", blockers...))
	}
	p.linef("%s %s %s  %s  %s", p.paint(dim, first), p.boxState(b), p.paint(bold, fmt.Sprintf("%-*s", idWidth, b.ID)), b.Label, order)
	detail := func(look style, text string) {
		if text != "" {
			p.linef("%s%s%s", p.paint(dim, rest), strings.Repeat(" ", idWidth+13), p.paint(look, text))
		}
	}
	files := plain.Labelled("files", b.Files...)
	if len(b.Files) == 1 && strings.HasSuffix(b.Label, " "+b.Files[0]) {
		files = ""
	} else if b.IsDrift() {
		files = plain.Facts(plain.Count(b.Writes, "write"), plain.Shorten(files, 100))
	}
	if !slices.Equal(b.After, c.Blockers(b)) {
		files = plain.Facts(plain.Labelled("after", b.After...), files)
	}
	detail(dim, files)
	if b.Check != "" {
		detail(dim, "$ "+b.Check+lastResult(b))
	}
	if b.Status == plan.Failed && b.CheckOutput != "" {
		lines := strings.Split(b.CheckOutput, "\n")
		for _, line := range lines[max(0, len(lines)-3):] {
			detail(red, "  "+plain.Shorten(strings.TrimSpace(line), 100))
		}
	}
	if b.Answer != "" {
		detail(green, "answer: "+b.Answer)
	} else {
		detail(yellow, plain.Labelled("options:", b.Options...))
	}
	detail(yellow, plain.Labelled("note:", b.Note))
	if b.RevertAsked {
		detail(yellow, "you asked the agent to undo this")
	}
	if b.IsFlagged() {
		detail(red, "FLAGGED: "+b.Flag)
		detail(dim, "if that is fine: fieldnotes canvas accept "+b.ID)
	}
}

func lastResult(b *plan.Box) string {
	switch {
	case b.CheckExit == nil || b.Status == plan.Done:
		return ""
	case b.Status == plan.Failed:
		return fmt.Sprintf("  (exit %d)", *b.CheckExit)
	}
	return fmt.Sprintf("  (exit %d is out of date)", *b.CheckExit)
}

func (p *printer) upcoming(next plans.Upcoming) {
	if len(next.Ready) == 0 {
		p.linef("No box is ready.")
	}
	for _, task := range next.Ready {
		p.linef("%s", p.paint(bold, task.ID))
		p.block("  ", "  ", task.Goal)
	}
	for _, question := range next.OpenQuestions {
		p.linef("%s %s  %s  %s", p.paint(highlight, "?"), p.paint(bold, question.ID), question.Label, p.paint(dim, plain.Labelled("options:", question.Options...)))
	}
	if next.UnreadEdits > 0 {
		p.linef("%s", p.paint(yellow, "The agent has yet to read "+plain.Count(next.UnreadEdits, "edit")+" of yours."))
	}
	if rest := plain.Facts(p.paint(yellow, plain.Labelled("doing:", next.Doing...)), p.paint(red, plain.Labelled("FLAGGED:", next.Flagged...))); rest != "" {
		p.linef("%s", rest)
	}
}

func (p *printer) plans(summaries []plans.Summary) {
	if len(summaries) == 0 {
		p.linef("No plans yet. An agent draws one with the tool canvas_draw, and you with `fieldnotes canvas add LABEL`.")
	}
	for _, s := range summaries {
		p.linef("%s  %s", p.paint(bold, s.Title), plain.Facts(
			safe(fmt.Sprintf("%d of %d done", s.Done, s.Steps)), p.paint(red, plain.Labelled("failed:", s.Failed...)),
			p.paint(yellow, plain.Labelled("drift:", s.Drift...)),
			p.paint(red, plain.Labelled("FLAGGED:", s.Flagged...))))
		root := shortPath(s.Root)
		if s.Warning != "" {
			root += " (not there: shown as stored)"
		}
		p.linef("  %s", p.paint(dim, plain.Facts("--session "+plain.ShellWord(s.Session), root, s.PlanID, s.Updated.Local().Format("2006-01-02 15:04"))))
	}
}
