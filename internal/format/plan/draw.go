package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

// Drawing is a whole plan, as the agent gives it.
type Drawing struct {
	// Title may be empty in a redraw.
	Title string
	// Root is absolute.
	Root  string
	Boxes []Sketch
	// Replace allows another plan to take the place of an unfinished one.
	Replace bool
}

// Draw makes the plan show d. What the work and the operator have added to it stays, unless d replaces it.
func (c *Plan) Draw(d Drawing) error {
	d.Title = cmp.Or(plain.Fold(d.Title), c.Title)
	if err := c.admit(d); err != nil {
		return err
	}
	verb, anew := "Redrew", c.isReplacedBy(d)
	if anew {
		c.clear()
		verb = "Drew"
	}
	if c.Root != d.Root {
		c.leaveRoot()
		c.HomeRoot = ""
	}
	c.record(Agent, Event{Text: fmt.Sprintf("%s the plan %q", verb, d.Title), Anew: anew})
	return c.honouring(Agent, func() error { return c.draw(d) })
}

// StartsAnew reports whether d is another plan, or has another root.
func (c *Plan) StartsAnew(d Drawing) bool { return c.isReplacedBy(d) || c.Root != d.Root }

// isReplacedBy reports whether d is another plan. Unless it says so, it must have another title, keep no
// step, and wipe nothing that waits for the operator or that they have asked for.
func (c *Plan) isReplacedBy(d Drawing) bool {
	binds := func(b *Box) bool {
		drawn := slices.ContainsFunc(d.Boxes, func(s Sketch) bool { return s.ID == b.ID })
		return (b.IsStep() && drawn) || b.IsFlagged() || (b.IsDrift() && b.RevertAsked)
	}
	retitled := cmp.Or(plain.Fold(d.Title), c.Title) != c.Title
	return d.Replace || (retitled && !slices.ContainsFunc(c.Boxes, binds))
}

// clear leaves only the unread edits, and the history, which says what the operator had yet to see.
func (c *Plan) clear() {
	if len(c.Boxes) > 0 {
		c.record(Agent, Event{Text: plain.Facts(fmt.Sprintf("Replaced the plan %q", c.Title),
			plain.Labelled("flagged:", IDs(c.Where((*Box).IsFlagged))...),
			plain.Labelled("failing:", IDs(c.Where((*Box).failing))...),
			plain.Labelled("drift:", IDs(c.Where((*Box).IsDrift))...))})
	}
	// The new plan's boxes may have the same ids.
	const earlier = "On the earlier plan "
	for i, edit := range c.Edits {
		if !strings.HasPrefix(edit, earlier) {
			c.Edits[i] = fmt.Sprintf("%s%q: %s", earlier, plain.Shorten(c.Title, 80), edit)
		}
	}
	c.Boxes, c.Drift, c.Changed = nil, 0, Changed{}
	c.DroppedChecks, c.Drifted, c.Adoptions, c.Base = nil, nil, nil, nil
}

func (c *Plan) draw(d Drawing) error {
	samePlan := d.Title == c.Title
	if !samePlan {
		c.DroppedChecks = nil
	}
	var drawn []*Box
	for _, sketch := range d.Boxes {
		b, err := c.redraw(sketch, d.Root)
		if err != nil {
			return err
		}
		drawn = append(drawn, b)
	}
	kept := c.Where(func(b *Box) bool { return !slices.Contains(drawn, b) && c.outlastRedraw(b) })
	if samePlan {
		c.noteDropped(c.Where(func(b *Box) bool { return !slices.Contains(drawn, b) && !slices.Contains(kept, b) }))
	}
	c.Title, c.Root, c.Boxes = d.Title, d.Root, slices.Concat(drawn, kept)
	for _, b := range kept {
		b.After = slices.DeleteFunc(b.After, func(id string) bool { return c.Box(id) == nil })
	}
	if err := c.checkShape(); err != nil {
		return err
	}
	for _, b := range drawn {
		if err := c.CheckLinks(b); err != nil {
			return err
		}
	}
	return nil
}

func (c *Plan) admit(d Drawing) error {
	unfinished := IDs(c.Where(func(b *Box) bool { return b.IsStep() && b.Status != Done }))
	keepsOne := slices.ContainsFunc(d.Boxes, func(s Sketch) bool { return slices.Contains(unfinished, s.ID) })
	switch {
	case d.Title == "":
		return errors.New(`the plan has no title; give "title"`)
	case len(d.Boxes) == 0 || len(d.Boxes) > maxBoxes:
		return fmt.Errorf(`the plan has %d boxes; give 1 to %d in "boxes", each with an id and a label`, len(d.Boxes), maxBoxes)
	case d.Title != c.Title && len(unfinished) > 0 && !keepsOne && !d.Replace:
		return fmt.Errorf(`this would wipe the plan %q, which may be another chat's and has unfinished boxes (%s); give a "session" of your own, or "replace": true`, c.Title, list(unfinished))
	}
	return fit("title", d.Title, maxLabel)
}

// MoveTo gives the plan another root until MoveHome.
func (c *Plan) MoveTo(root string) {
	c.leaveRoot()
	c.Root, c.HomeRoot = root, cmp.Or(c.HomeRoot, c.Root)
}

// MoveHome undoes MoveTo, if there was one.
func (c *Plan) MoveHome() {
	if c.HomeRoot != "" {
		c.leaveRoot()
		c.Root, c.HomeRoot = c.HomeRoot, ""
	}
}

// leaveRoot forgets what was true only of the old folder. A failure stays: moving is no way round it.
func (c *Plan) leaveRoot() {
	c.Boxes, c.Changed = c.Where(func(b *Box) bool { return b.Kind != Drift }), Changed{}
	c.Drifted, c.Adoptions, c.Base = nil, nil, nil
	for _, b := range c.Boxes {
		b.Writes, b.Written = 0, []string{}
		if !b.Removed {
			b.flag(Agent, "moved the root away from a failing check")
		}
		if b.Check != "" && !b.failing() {
			b.voidResult()
		}
	}
}

// redraw returns the box for a sketch: the one that has its id, brought up to date, or a new one.
func (c *Plan) redraw(sketch Sketch, root string) (*Box, error) {
	b := c.Box(sketch.ID)
	if b != nil && (b.removedByOperator() || b.Kind == Drift) {
		b.After = distinct(sketch.After)
		return b, nil
	}
	if b == nil {
		return c.newBox(sketch, root)
	}
	fresh, err := sketch.box(root)
	if err != nil {
		return nil, err
	}
	if b.Kind != fresh.Kind || b.Answer != "" && !slices.Equal(b.Options, fresh.Options) && !slices.Contains(fresh.Options, b.Answer) {
		b.flagAnswer(Agent, "reopened")
		b.Kind, b.Status, b.Answer, b.AnsweredByAgent = fresh.Kind, Todo, "", false
	}
	if !b.LabelByOperator {
		if err := b.rename(Agent, fresh.Label); err != nil {
			return nil, err
		}
	}
	b.After, b.Options, b.Removed, b.RemovedByAgent = fresh.After, fresh.Options, false, false
	b.replaceFiles(distinct(slices.Concat(fresh.Files, c.givenByOperator(b))))
	if err := b.setCheck(fresh.Check, Agent); err != nil {
		return nil, fmt.Errorf("box %s: %w", b.ID, err)
	}
	return b, nil
}

func (c *Plan) noteDropped(boxes []*Box) {
	for _, b := range boxes {
		if b.Check == "" || b.Status == Done {
			continue
		}
		if c.DroppedChecks == nil {
			c.DroppedChecks = map[string]string{}
		}
		c.DroppedChecks[b.ID] = b.Check
	}
}

// newBox does not let a box that was dropped come back without a check.
func (c *Plan) newBox(sketch Sketch, root string) (*Box, error) {
	b, err := sketch.box(root)
	if dropped := c.DroppedChecks[sketch.ID]; err == nil && dropped != "" && b.Check == "" {
		return nil, fmt.Errorf("box %s: a check cannot be removed; keep %q, or give another", b.ID, dropped)
	}
	delete(c.DroppedChecks, sketch.ID)
	return b, err
}

// outlastRedraw reports whether a box that a redraw leaves out stays. One that the operator has
// yet to hear about stays as removed.
func (c *Plan) outlastRedraw(b *Box) bool {
	if b.Kind == Drift || b.Kind == Note || b.removedByOperator() {
		return true
	}
	if b.IsFlagged() || !b.Removed && b.failing() {
		b.remove(Agent)
		return true
	}
	return b.hasOperatorsAnswer() || b.AddedByOperator || len(c.givenByOperator(b)) > 0
}
