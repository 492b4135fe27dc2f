package canvas

import (
	"fmt"
	"strings"
)

// Edit is something that the operator does to a box. It returns the sentence that tells the agent.
type Edit func(*Canvas) (string, error)

// AsOperator returns the Edit that applies op.
func AsOperator(op Op) Edit {
	return func(c *Canvas) (string, error) {
		changes, err := c.Apply(Operator, op)
		return strings.Join(changes, ""), err
	}
}

func onBox(id string, edit func(*Box) (string, error)) Edit {
	return func(c *Canvas) (string, error) {
		b, err := c.Find(id)
		if err != nil {
			return "", err
		}
		return edit(b)
	}
}

// SetNote returns the Edit that replaces a box's note; an empty text clears it.
func SetNote(id, text string) Edit {
	return onBox(id, func(b *Box) (string, error) {
		if b.Note = strings.TrimSpace(text); b.Note == "" {
			return "Cleared the note on box " + id, nil
		}
		return fmt.Sprintf("Note on box %s: %s", id, b.Note), fit("note", b.Note, maxText)
	})
}

// AskRevert returns the Edit that asks the agent to take a drift back.
func AskRevert(id string) Edit {
	return onBox(id, func(b *Box) (string, error) {
		if b.Kind != Drift {
			return "", fmt.Errorf("box %s is a %s, and only drift can be undone; to take it out of the plan, use `fieldnotes canvas remove %[1]s`", id, b.Kind)
		}
		b.RevertAsked = true
		return fmt.Sprintf("Undo box %s: revert your changes to %s", id, list(b.Files)), nil
	})
}

// Accept returns the Edit that lifts a box's flag.
func Accept(id string) Edit {
	return onBox(id, func(b *Box) (string, error) {
		if !b.IsFlagged() {
			return "", fmt.Errorf("box %s is not flagged, so there is nothing to accept; `fieldnotes canvas` shows the flags", id)
		}
		b.Flag = ""
		return "Accepted your change to box " + id, nil
	})
}

// Tell adds to the unread edits, of which the last keep stay.
func (c *Canvas) Tell(sentence string, keep int) {
	c.Edits = append(c.Edits, sentence)
	c.Edits = c.Edits[max(0, len(c.Edits)-keep):]
}

// TakeEdits marks the oldest most of the unread edits read, and returns them.
func (c *Canvas) TakeEdits(most int) []string {
	taken := c.Edits[:min(most, len(c.Edits))]
	c.Edits = c.Edits[len(taken):]
	return taken
}
