package plan

import (
	"fmt"
	"strings"

	"fieldnotes/internal/text/plain"
)

// Edit is one of the operator's commands on a box. Running its check is not among them.
type Edit struct {
	Op   string `json:"op"`
	Box  string `json:"box"`
	Text string `json:"text"`
}

// Check refuses an edit that names no command.
func (e Edit) Check() error {
	return plain.Allowed("operation", e.Op, []string{"note", "answer", "adopt", "undo", "remove", "restore", "accept"})
}

// Edit carries out a checked edit, and returns the sentence that tells the agent of it.
func (c *Plan) Edit(e Edit) (string, error) {
	b, err := c.Find(e.Box)
	if err != nil {
		return "", err
	}
	switch e.Op {
	case "note":
		if b.Note = strings.TrimSpace(e.Text); b.Note == "" {
			return "Cleared the note on box " + b.ID, nil
		}
		return fmt.Sprintf("Note on box %s: %s", b.ID, b.Note), fit("note", b.Note, maxText)
	case "undo":
		if b.Kind != Drift {
			return "", fmt.Errorf("box %s is a %s, and only drift can be undone; "+
				"to take it out of the plan, use `fieldnotes canvas remove %[1]s`", b.ID, b.Kind)
		}
		b.RevertAsked = true
		return fmt.Sprintf("Undo box %s: revert your changes to %s", b.ID, list(b.Files)), nil
	case "accept":
		if !b.IsFlagged() {
			const next = "`fieldnotes canvas` shows the flags"
			return "", fmt.Errorf("box %s is not flagged, so there is nothing to accept; %s", b.ID, next)
		}
		b.Flag = ""
		return "Accepted your change to box " + b.ID, nil
	}
	changes, err := c.Apply(Operator, Op{Op: e.Op, ID: e.Box, Answer: e.Text, Label: e.Text})
	return strings.Join(changes, ""), err
}

// Tell adds to the unread edits, of which the last keep stay.
func (c *Plan) Tell(sentence string, keep int) {
	c.Edits = append(c.Edits, sentence)
	c.Edits = c.Edits[max(0, len(c.Edits)-keep):]
}

// TakeEdits marks the oldest most of the unread edits read, and returns them.
func (c *Plan) TakeEdits(most int) []string {
	taken := c.Edits[:min(most, len(c.Edits))]
	c.Edits = c.Edits[len(taken):]
	return taken
}
