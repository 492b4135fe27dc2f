package plan

import (
	"cmp"
	"errors"
	"fmt"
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
}

// adopt makes a drift a component, or gives its files to the box op.Into.
func (c *Plan) adopt(b *Box, op Op) (string, error) {
	if b.Kind != Drift {
		return "", fmt.Errorf("it is a %s; only drift can be adopted", b.Kind)
	}
	adoption := Adoption{Drift: *b, Into: cmp.Or(op.Into, b.ID)}
	adoption.Drift.Files, adoption.Drift.Written = slices.Clone(b.Files), slices.Clone(b.Written)
	if c.Adoptions == nil {
		c.Adoptions = map[string]Adoption{}
	}
	if op.Into == "" {
		c.Adoptions[b.ID] = adoption
		b.Kind, b.Status, b.Removed, b.RemovedByAgent = Component, Doing, false, false
		b.RevertAsked, b.Trespass, b.Overflow, b.Before = false, "", false, ""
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

// unadopt takes an adoption back.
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
		*into = drift
	default:
		added := func(file string) bool { return slices.Contains(adoption.Added, file) }
		into.replaceFiles(slices.DeleteFunc(slices.Clone(into.Files), added))
		into.Written, c.Boxes = slices.DeleteFunc(into.Written, added), append(c.Boxes, &drift)
	}
	delete(c.Adoptions, id)
	return fmt.Sprintf("Took back the adoption of box %s: no box owns %s", id, list(drift.Files)), c.checkShape()
}
