package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/plain"
)

// Edit is one of the operator's commands on a box. Running its check is not among them.
type Edit struct {
	Op   string `json:"op"`
	Box  string `json:"box"`
	Text string `json:"text"`
	// Into is the box that takes an adopted drift's files.
	Into string `json:"into"`
	// Files, Check and After are those of an added box, whose label is Text. Its id, Box, may be left out.
	Files []string `json:"files"`
	Check string   `json:"check"`
	After []string `json:"after"`
}

// Validate refuses an edit that names no command.
func (e Edit) Validate() error {
	const names = "note answer adopt undo remove restore accept add rename done reopen unadopt"
	return plain.Allowed("operation", e.Op, strings.Fields(names))
}

// Edit carries out a checked edit, and returns the sentence that tells the agent of it. An edit that changes nothing
// is no news: so a click that is sent again, after its answer was lost, does not reach the agent twice.
func (c *Plan) Edit(e Edit) (sentence string, isNews bool, err error) {
	boxes := func() string {
		data, _ := json.Marshal(c.Boxes) // if they cannot be encoded, saving the plan says so
		return string(data)
	}
	before, history := boxes(), slices.Clone(c.History)
	sentence, err = c.edit(e)
	if err != nil || boxes() == before {
		c.History = history
		return sentence, false, err
	}
	return sentence, true, nil
}

func (c *Plan) edit(e Edit) (sentence string, err error) {
	op := Op{Op: e.Op, ID: e.Box, Answer: e.Text, Label: e.Text, Into: e.Into}
	if (e.Op == "add" || e.Op == "rename") && strings.TrimSpace(e.Text) == "" {
		return "", errors.New("the label is empty; say in a few words what is to be done")
	}
	switch e.Op {
	case "note", "undo", "accept", "unadopt", "reopen":
		adopter := c.Adoptions[e.Box].Into
		sentence, err = c.editAsOperator(e)
		c.record(Operator, Event{Text: sentence, Boxes: slices.Compact([]string{e.Box, adopter})})
		return sentence, err
	case "add":
		op.Box = &Sketch{ID: cmp.Or(e.Box, c.freeID(e.Text)), Label: e.Text, Files: e.Files, Check: e.Check, After: e.After}
	default:
		b, err := c.Find(e.Box)
		if err != nil {
			return "", err
		}
		if e.Op == "done" {
			if b.Removed || b.Kind != Component {
				const next = "a question takes `answer`, a drift `adopt` and a removed box `restore`"
				return "", fmt.Errorf("box %s is no live component, so it cannot be marked done; %s", b.ID, next)
			}
			op.Op, op.Status = "set_status", Done
		}
	}
	changes, err := c.Apply(Operator, op)
	if err == nil && e.Op == "add" {
		b := c.Box(op.Box.ID)
		changes[0] = plain.Facts(changes[0], plain.Labelled("files", b.Files...),
			plain.Labelled("check", b.Check), plain.Labelled("after", b.After...))
	}
	return strings.Join(changes, ""), err
}

// freeID makes an id from the first words of a label.
func (c *Plan) freeID(label string) string {
	const mostWords = 3
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	stem := cmp.Or(plain.Head(strings.Join(words[:min(len(words), mostWords)], "-"), maxID/2), "box")
	id := stem
	for n := 2; c.Box(id) != nil; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	return id
}

// editAsOperator carries out the edits for which the agent has no op.
func (c *Plan) editAsOperator(e Edit) (string, error) {
	if _, adopted := c.Adoptions[e.Box]; e.Op == "unadopt" || (e.Op == "undo" && adopted) {
		if sentence, err := c.unadopt(e.Box); err != nil || e.Op == "unadopt" {
			return sentence, err
		}
	}
	b, err := c.Find(e.Box)
	if err != nil {
		return "", err
	}
	switch e.Op {
	case "note":
		b.Note = strings.TrimSpace(e.Text)
		if b.Note == "" {
			return "Cleared the note on box " + b.ID, nil
		}
		return fmt.Sprintf("Note on box %s: %s", b.ID, b.Note), fit("note", b.Note, maxText)
	case "reopen":
		return b.reopen()
	case "undo":
		if b.Kind != Drift {
			return "", fmt.Errorf("box %s is a %s, and only drift can be undone; "+
				"to take it out of the plan, use `fieldnotes canvas remove %[1]s`", b.ID, b.Kind)
		}
		// A removed drift would forbid the very write that is asked for, and be the agent's to adopt.
		b.RevertAsked, b.Removed, b.RemovedByAgent = true, false, false
		return fmt.Sprintf("Undo box %s: revert your changes to %s", b.ID, list(b.Files)), nil
	}
	if !b.IsFlagged() {
		const next = "`fieldnotes canvas` shows the flags"
		return "", fmt.Errorf("box %s is not flagged, so there is nothing to accept; %s", b.ID, next)
	}
	b.Flag = ""
	return "Accepted your change to box " + b.ID, nil
}

// reopen takes back that a box was marked done.
func (b *Box) reopen() (string, error) {
	switch {
	case b.Removed || b.Kind != Component:
		return "", fmt.Errorf("box %s is no live component, so it cannot be reopened; "+
			"a question takes another `answer`, and a removed box `restore`", b.ID)
	case b.Check != "":
		return "", fmt.Errorf("the status of box %s comes from its check; run `fieldnotes canvas check %[1]s`", b.ID)
	}
	b.voidResult()
	return fmt.Sprintf("Reopened box %s (%s): it is not done", b.ID, b.Label), nil
}

// Tell adds to the unread edits, of which the last keep stay, or all unless keep is above 0.
func (c *Plan) Tell(sentence string, keep int) {
	c.Edits = append(c.Edits, sentence)
	if keep <= 0 {
		return
	}
	dropped := max(0, len(c.Edits)-keep)
	c.Edits, c.DroppedEdits = c.Edits[dropped:], c.DroppedEdits+dropped
}

// HasUnread reports whether there is anything for the agent to hear.
func (c *Plan) HasUnread() bool { return len(c.Edits)+c.DroppedEdits > 0 }

// DroppedNotice says, to either side, that unread edits were dropped. It is "" if none was.
func (c *Plan) DroppedNotice() string {
	if c.DroppedEdits == 0 {
		return ""
	}
	const format = "the list of unread edits was full (keep_edits), and has lost its oldest %s; " +
		"the boxes still show their effect, and `fieldnotes canvas log` lists them"
	return fmt.Sprintf(format, plain.Count(c.DroppedEdits, "edit"))
}

// TakeEdits marks the oldest most of the unread edits read, and returns them. The caller has
// passed on the DroppedNotice.
func (c *Plan) TakeEdits(most int) []string {
	taken := c.Edits[:min(most, len(c.Edits))]
	c.Edits, c.DroppedEdits = c.Edits[len(taken):], 0
	return taken
}
