package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// Actor is who changes a plan. It comes from the door, never from the input.
type Actor int

// The actors.
const (
	Agent Actor = iota
	Operator
	// work stands in the history for what files and checks do.
	work
)

const opNames = "add, remove, restore, rename, set_files, set_check, set_after, set_status, answer, move, adopt, link, unlink"

// Op is one change to a plan.
type Op struct {
	Op     string         `json:"op"`
	ID     string         `json:"id,omitempty"`
	Box    *Sketch        `json:"box,omitempty" jsonschema:"as in canvas_draw"`
	Label  string         `json:"label,omitempty"`
	Files  jsonio.Strings `json:"files,omitempty"`
	Check  string         `json:"check,omitempty"`
	After  jsonio.Strings `json:"after,omitempty"`
	Status Status         `json:"status,omitempty"`
	Answer string         `json:"answer,omitempty"`
	Into   string         `json:"into,omitempty"`
	X      *float64       `json:"x,omitempty"`
	Y      *float64       `json:"y,omitempty"`
}

// boxes returns the ids of the boxes that an op changes.
func (op Op) boxes() []string {
	if op.Op == "add" {
		return []string{op.Box.ID}
	}
	return []string{op.ID, op.Into}
}

// Apply carries out ops in order and returns a sentence for each. Links are checked at the end,
// so an op may name a box that a later one adds.
func (c *Plan) Apply(by Actor, ops ...Op) (changes []string, err error) {
	err = c.honouring(by, func() (err error) {
		changes, err = c.applyAll(by, ops)
		return err
	})
	return changes, err
}

func (c *Plan) applyAll(by Actor, ops []Op) ([]string, error) {
	if len(ops) == 0 {
		return nil, fmt.Errorf(`"ops" is empty; give objects whose "op" is one of %s`, opNames)
	}
	// Another program may have left loose links, which must not block unrelated changes.
	loose := c.Where(func(b *Box) bool { return c.CheckLinks(b) != nil })
	changes := make([]string, len(ops))
	for i, op := range ops {
		var err error
		if changes[i], err = c.apply(by, op); err != nil {
			if len(ops) > 1 {
				err = fmt.Errorf("op %d of %d: %w", i+1, len(ops), err)
			}
			return nil, err
		}
		if op.Op != "move" {
			c.record(by, Event{Text: changes[i], Boxes: op.boxes()})
		}
	}
	for _, b := range c.Boxes {
		if err := c.CheckLinks(b); err != nil && !slices.Contains(loose, b) {
			return nil, err
		}
	}
	return changes, c.checkShape()
}

func (c *Plan) apply(by Actor, op Op) (string, error) {
	if err := plain.Allowed("op", op.Op, strings.Split(opNames, ", ")); err != nil {
		return "", err
	}
	if op.Op == "add" {
		return c.add(by, op.Box)
	}
	b := c.Box(op.ID)
	if b == nil {
		return "", errors.New(c.noBox(op.ID))
	}
	if err := b.admitFromAgent(op); by == Agent && err != nil {
		return "", err
	}
	change, err := c.applyTo(b, by, op)
	switch {
	case err == nil:
		return change, nil
	case by == Operator: // who gave a command, and has never seen the op behind it
		return "", fmt.Errorf("box %s: %w", b.ID, err)
	}
	return "", fmt.Errorf("%s on box %s: %w", op.Op, b.ID, err)
}

func (c *Plan) add(by Actor, sketch *Sketch) (string, error) {
	switch {
	case sketch == nil:
		return "", errors.New(`add needs "box", an object with an id and a label`)
	case c.Box(sketch.ID) != nil:
		return "", fmt.Errorf("duplicate id %q; give the new box its own, or change the one that is there", sketch.ID)
	case len(c.Boxes) >= maxBoxes:
		return "", fmt.Errorf("the plan is at its limit of %d boxes; redraw it without the finished ones", maxBoxes)
	}
	b, err := c.newBox(*sketch, c.Root)
	if err != nil {
		return "", err
	}
	b.AddedByOperator, c.Boxes = by == Operator, append(c.Boxes, b)
	return fmt.Sprintf("Added box %s: %s", b.ID, b.Label), nil
}

func (c *Plan) applyTo(b *Box, by Actor, op Op) (change string, err error) {
	switch op.Op {
	case "remove":
		b.remove(by)
		change = fmt.Sprintf("Removed box %s (%s) from the plan", b.ID, b.Label)
		if len(b.Files) > 0 {
			change += "; do not write " + list(b.Files)
		}
	case "restore":
		b.Removed, b.RemovedByAgent = false, false
		change = fmt.Sprintf("Restored box %s (%s)", b.ID, b.Label)
	case "rename":
		err = b.rename(by, op.Label)
		change = fmt.Sprintf("Renamed box %s: %s", b.ID, b.Label)
	case "set_files":
		if err = needs(op.Files != nil, `"files", a list of paths or globs`); err == nil {
			err = b.setFiles(c.Root, op.Files)
		}
		change = fmt.Sprintf("Files of box %s: %s", b.ID, cmp.Or(list(b.Files), "none"))
	case "set_check":
		if err = b.setCheck(op.Check, by); err == nil {
			err = needs(b.Check != "", `"check", a shell command`)
		}
		change = fmt.Sprintf("Check of box %s: %s", b.ID, b.Check)
	case "set_after", "link", "unlink":
		err = b.relink(op)
		change = fmt.Sprintf("Box %s waits for %s", b.ID, cmp.Or(list(b.After), "nothing"))
	case "set_status":
		err = b.setStatus(op.Status)
		change = fmt.Sprintf("Box %s is %s", b.ID, b.Status)
	case "answer":
		err = b.answer(by, op.Answer)
		change = fmt.Sprintf("Answer to box %s (%s): %s", b.ID, b.Label, b.Answer)
	case "move":
		b.X, b.Y, err = op.X, op.Y, needs(op.X != nil && op.Y != nil, `"x" and "y"`)
		change = "Moved box " + b.ID
	case "adopt":
		return c.adopt(b, by, op)
	}
	return change, err
}

func needs(given bool, what string) error {
	if given {
		return nil
	}
	return errors.New("it needs " + what)
}

func (b *Box) relink(op Op) error {
	switch op.Op {
	case "set_after":
		b.After = distinct(op.After)
	case "link":
		b.After = distinct(slices.Concat(b.After, op.After))
	default:
		for _, id := range op.After {
			if !slices.Contains(b.After, id) {
				return fmt.Errorf("it does not wait for %q; it waits for %s", plain.Shorten(id, maxID), cmp.Or(list(b.After), "nothing"))
			}
		}
		b.After = slices.DeleteFunc(b.After, func(id string) bool { return slices.Contains(op.After, id) })
	}
	return needs(op.After != nil, `"after", an id or a list of ids`)
}

func (b *Box) setStatus(status Status) error {
	switch {
	case !status.valid():
		return fmt.Errorf("invalid status %q; allowed: todo, doing, done, failed", plain.Shorten(string(status), maxID))
	case b.Check != "" && (status == Done || status == Failed):
		return fmt.Errorf("only its check can make it %s; run `fieldnotes canvas check %s`", status, b.ID)
	case b.Kind == Question && b.Answer == "" && status == Done:
		return errors.New("only an answer can make a question done; wait for the operator's, or give one with the op answer")
	}
	b.Status, b.Pass = status, ""
	return nil
}

func (b *Box) answer(by Actor, text string) error {
	if b.Kind != Question || b.Check != "" {
		return fmt.Errorf("it is a %s; only a question takes an answer", b.Kind)
	}
	b.AnsweredByAgent = by == Agent && !b.hasOperatorsAnswer()
	b.Answer, b.Status = strings.TrimSpace(text), Done
	return errors.Join(needs(b.Answer != "", "an answer"), fit("answer", b.Answer, maxText))
}
