package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

// hasOperatorsAnswer is also true of an answer whose author was not recorded.
func (b *Box) hasOperatorsAnswer() bool { return b.Answer != "" && !b.AnsweredByAgent }

// admitFromAgent refuses an op by which the agent would overrule the operator.
func (b *Box) admitFromAgent(op Op) error {
	switch {
	case op.Op == "move":
	case b.removedByOperator() && op.Op != "remove":
		return fmt.Errorf("the operator removed box %s, so only they can restore or change it; "+
			"leave it, or ask them to run `fieldnotes canvas restore %[1]s`", b.ID)
	case b.IsDrift() && b.RevertAsked:
		return errUndoAsked(b)
	case b.Kind == Drift && op.Op == "set_files":
		return fmt.Errorf("box %s is drift, whose files are those that were written; adopt it first", b.ID)
	case b.hasOperatorsAnswer() && op.Op == "answer" && strings.TrimSpace(op.Answer) != b.Answer,
		b.hasOperatorsAnswer() && op.Op == "set_status" && op.Status != Done:
		return fmt.Errorf("the operator answered box %s with %q, so only they can change that; "+
			"follow it, or ask them to run `fieldnotes canvas answer %[1]s TEXT`", b.ID, plain.Shorten(b.Answer, 200))
	}
	return nil
}

func errUndoAsked(drift *Box) error {
	return fmt.Errorf("the operator asked you to undo box %s, so only they can keep it; "+
		"put %s back as it was, or ask them to run `fieldnotes canvas adopt %[1]s`", drift.ID, list(drift.Files))
}

// flagAnswer tells the operator that the agent has done something to a question that they had answered.
func (b *Box) flagAnswer(by Actor, did string) {
	if by == Agent && b.hasOperatorsAnswer() && b.Flag == "" {
		const format = "the agent %s this question after you answered %q with %q"
		b.Flag = fmt.Sprintf(format, did, plain.Shorten(b.Label, 200), plain.Shorten(b.Answer, 200))
	}
}

// rename tells the operator if the agent changes their wording, or that of a question that they had answered.
func (b *Box) rename(by Actor, label string) error {
	if plain.Fold(label) == b.Label {
		return nil
	}
	b.flagAnswer(by, "reworded")
	if by == Agent && b.LabelByOperator && b.Flag == "" {
		b.Flag = fmt.Sprintf("the agent reworded this box, which you had called %q", plain.Shorten(b.Label, 200))
	}
	b.LabelByOperator = by == Operator
	return b.setLabel(label)
}

// honouring makes a change to the boxes, and holds it against what has been decided. No box of the agent's may
// take over a file that the operator wants back, and work that waited for an answer is not done once that changes.
func (c *Plan) honouring(by Actor, change func() error) error {
	decided := map[*Box]string{}
	for _, b := range c.Where(func(b *Box) bool { return b.Kind == Component && b.Status == Done }) {
		decided[b] = c.decisions(b)
	}
	answers, contested := c.answers(), c.contested()
	if err := change(); err != nil {
		return err
	}
	for _, drift := range c.contested() {
		if by == Agent && !slices.Contains(contested, drift) {
			return errUndoAsked(drift)
		}
	}
	if !maps.Equal(answers, c.answers()) {
		for _, b := range c.Boxes {
			if then, wasDone := decided[b]; wasDone && b.Status == Done && then != c.decisions(b) {
				b.Status, b.Pass = Doing, ""
				c.recordWork(b, "Box %s is doing again: an answer that it waited for has changed", b.ID)
			}
		}
	}
	c.forgetAdoptions()
	return nil
}

func (c *Plan) answers() map[string]string {
	answers := map[string]string{}
	for _, b := range c.Where(func(b *Box) bool { return b.Answer != "" }) {
		answers[b.ID] = b.Answer
	}
	return answers
}

// decisions spells the answers that a box waits for, directly or through other boxes.
func (c *Plan) decisions(b *Box) string {
	if !slices.ContainsFunc(c.Boxes, func(b *Box) bool { return b.Answer != "" }) {
		return ""
	}
	var answers []string
	for _, earlier := range c.awaited(b, func(*Box) bool { return true }) {
		if earlier.Answer != "" {
			answers = append(answers, earlier.ID+"\x00"+earlier.Answer)
		}
	}
	slices.Sort(answers)
	return strings.Join(answers, "\x00")
}

// contested returns the drifts that the operator wants undone and of which a live box owns a file.
func (c *Plan) contested() []*Box {
	return c.Where(func(b *Box) bool {
		if !b.IsDrift() || !b.RevertAsked {
			return false
		}
		owners := c.owners()
		for path, change := range c.Changed {
			if change.Drift == b.ID && holders(owners, path) != nil {
				return true
			}
		}
		return false
	})
}
