package plans

import (
	"cmp"
	"fmt"
	"strings"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/text/secret"
)

// An agent reads a plan with its secrets masked, and a redraw repeats what it has read.

func unmaskSketch(known secret.Known, stored *plan.Plan, s *plan.Sketch) error {
	texts := []*string{&s.Label, &s.Check}
	for i := range s.Options {
		texts = append(texts, &s.Options[i])
	}
	return unmask(known, stored, s.ID, texts...)
}

func unmaskOp(known secret.Known, stored *plan.Plan, op *plan.Op) error {
	if op.Box != nil {
		return unmaskSketch(known, stored, op.Box)
	}
	return unmask(known, stored, op.ID, &op.Label, &op.Check, &op.Answer)
}

// unmask puts back each text that is the masked form of one in the plan, looking first in the box with this id.
func unmask(known secret.Known, stored *plan.Plan, id string, texts ...*string) error {
	own := textsOf(cmp.Or(stored.Box(id), &plan.Box{}))
	for _, text := range texts {
		if !strings.Contains(*text, secret.Masked) {
			continue
		}
		meant, err := known.Unmask("text", *text, own...)
		if meant == *text || err != nil {
			meant, err = known.Unmask("text", *text, textsOf(stored.Boxes...)...)
		}
		if err != nil {
			return fmt.Errorf("box %s: %w", id, err)
		}
		*text = meant
	}
	return nil
}

func textsOf(boxes ...*plan.Box) (texts []string) {
	for _, b := range boxes {
		texts = append(append(texts, b.Label, b.Check, b.Answer), b.Options...)
	}
	return texts
}
