package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Adoption is what it takes to make an adopted drift a drift again.
type Adoption struct {
	// Drift is the box as it was.
	Drift Box `json:"drift"`
	// Into is the box that has its files now, which may have the drift's own id, and Added are those that it gained.
	Into  string   `json:"into"`
	Added []string `json:"added,omitempty"`
	// Receiver is how far that box had come without them.
	Receiver Standing `json:"receiver,omitzero"`
	// ByAgent marks the only adoptions that a redraw may undo.
	ByAgent bool `json:"by_agent,omitempty"`
}

// Standing is a box's status, with the pass and the answers on which that rested.
type Standing struct {
	Status    Status `json:"status"`
	Pass      string `json:"pass,omitempty"`
	Decisions string `json:"decisions,omitempty"`
}

// AdoptedInto returns the ids of the drifts whose files a box has taken, sorted.
func (c *Plan) AdoptedInto(b *Box) []string {
	isOther := func(id string) bool { return c.Adoptions[id].Into != b.ID }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Adoptions)), isOther)
}

// givenByOperator returns those of a box's files that it has by the operator's adoptions.
func (c *Plan) givenByOperator(b *Box) (files []string) {
	for _, id := range c.AdoptedInto(b) {
		if adoption := c.Adoptions[id]; !adoption.ByAgent {
			files = append(files, adoption.Drift.Files...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(b.Files, file) })
}

// adopt makes a drift a component, or gives its files to the box op.Into.
func (c *Plan) adopt(b *Box, by Actor, op Op) (string, error) {
	if b.Kind != Drift {
		return "", fmt.Errorf("it is a %s; only drift can be adopted", b.Kind)
	}
	adoption := Adoption{Drift: *b, Into: cmp.Or(op.Into, b.ID), ByAgent: by == Agent}
	adoption.Drift.Files, adoption.Drift.Written = slices.Clone(b.Files), slices.Clone(b.Written)
	if c.Adoptions == nil {
		c.Adoptions = map[string]Adoption{}
	}
	if op.Into == "" {
		c.Adoptions[b.ID] = adoption
		b.Kind, b.Status, b.Removed, b.RemovedByAgent = Component, Doing, false, false
		b.RevertAsked, b.Trespass, b.Overflow, b.Before = false, "", false, ""
		b.AddedByOperator = by == Operator
		err := b.setLabel(cmp.Or(op.Label, b.Label))
		return fmt.Sprintf("Adopted box %s into the plan: %s", b.ID, b.Label), err
	}
	into, err := c.Find(op.Into)
	switch {
	case err != nil:
		return "", err
	case op.Label != "":
		return "", errors.New("a drift that goes into another box takes no label; give one or the other")
	case into.Removed || into.Kind != Component:
		return "", fmt.Errorf("box %s is no live component, so it cannot take files; name another", into.ID)
	}
	adoption.Receiver = c.standingOf(into)
	for _, file := range b.Files {
		if !slices.Contains(into.Files, file) {
			adoption.Added = append(adoption.Added, file)
		}
		into.takeOver(file)
	}
	c.Adoptions[b.ID] = adoption
	into.replaceFiles(slices.Concat(into.Files, adoption.Added))
	c.forget(b)
	change := fmt.Sprintf("Adopted box %s into box %s, which now owns %s", b.ID, into.ID, list(b.Files))
	return change, fit("files", strings.Join(into.Files, " "), maxText)
}

// standingOf returns the status to restore if an adoption into the box is taken back. If an earlier adoption may
// have set the box to doing, that is the status from before it, so that several can be taken back in any order.
func (c *Plan) standingOf(b *Box) Standing {
	for _, id := range c.AdoptedInto(b) {
		if earlier := c.Adoptions[id].Receiver; b.Status == Doing && (earlier.Status == Todo || earlier.Pass != "") {
			return earlier
		}
	}
	return Standing{b.Status, b.Pass, c.decisions(b)}
}

// unadopt takes an adoption back, and keeps what has been said or done since.
func (c *Plan) unadopt(id string) (string, error) {
	adoption, adopted := c.Adoptions[id]
	if !adopted {
		if _, err := c.Find(id); err != nil {
			return "", err
		}
		const next = "name a drift that was adopted; `fieldnotes canvas log` shows them"
		return "", fmt.Errorf("the plan has no record that box %s was adopted; %s", id, next)
	}
	drift, into := adoption.Drift, c.Box(adoption.Into)
	drift.ID, drift.After = id, nil
	drift.fillDefaults()
	switch {
	case into == nil:
		return "", errors.New(c.noBox(adoption.Into))
	case into.ID == id:
		drift.Note, drift.Flag, drift.X, drift.Y, drift.unknown = into.Note, into.Flag, into.X, into.Y, into.unknown
		if into.LabelByOperator {
			drift.Label, drift.LabelByOperator = into.Label, true
		}
		*into = drift
		maps.DeleteFunc(c.Adoptions, func(_ string, other Adoption) bool { return other.Into == id })
	default:
		c.release(into, adoption)
		c.Boxes = append(c.Boxes, &drift)
		delete(c.Adoptions, id)
	}
	return fmt.Sprintf("Took back the adoption of box %s: no box owns %s", id, list(drift.Files)), c.checkShape()
}

// release takes an adoption's files from the box that received them, and gives it its status back if that still holds.
func (c *Plan) release(b *Box, adoption Adoption) {
	b.replaceFiles(slices.DeleteFunc(slices.Clone(b.Files), func(file string) bool { return slices.Contains(adoption.Added, file) }))
	b.Written = slices.DeleteFunc(b.Written, func(file string) bool {
		return slices.ContainsFunc(adoption.Added, func(added string) bool { return within(added, file) })
	})
	b.Writes = max(len(b.Written), b.Writes-len(adoption.Drift.Files))
	switch was := adoption.Receiver; {
	case b.failing():
	case was.Status == Todo && b.Status == Doing && len(b.Written) == 0:
		b.Status = Todo
	case was.Pass != "" && b.CheckExit != nil && was.Decisions == c.decisions(b):
		b.Status, b.Pass = Done, was.Pass // the next look holds the pass against the files
	}
}

// forgetAdoptions drops those whose box is no longer in the plan.
func (c *Plan) forgetAdoptions() {
	maps.DeleteFunc(c.Adoptions, func(_ string, a Adoption) bool { return c.Box(a.Into) == nil })
}
