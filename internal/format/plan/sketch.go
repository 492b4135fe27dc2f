package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
)

// The limits keep a box, and the goal made of it, within one reply to an agent. Sizes are in bytes.
const (
	maxBoxes = 1000
	maxID    = 64
	maxLabel = 1000
	maxText  = 3000 // a check, a note, an answer, or all of a box's files or options
)

// Sketch is a box as it is drawn: what it is, without how far it has come.
type Sketch struct {
	ID      string         `json:"id"`
	Label   string         `json:"label"`
	Files   jsonio.Strings `json:"files,omitempty" jsonschema:"paths or globs below root"`
	Check   string         `json:"check,omitempty" jsonschema:"shell command that proves it"`
	After   jsonio.Strings `json:"after,omitempty" jsonschema:"ids it waits for"`
	Options []string       `json:"options,omitempty" jsonschema:"makes it a question"`
	Kind    Kind           `json:"kind,omitempty" jsonschema:"note, for a remark"`
}

// box returns the new box that s describes.
func (s Sketch) box(root string) (*Box, error) {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	}
	if s.ID == "" || len(s.ID) > maxID || strings.ContainsFunc(s.ID, foreign) {
		return nil, fmt.Errorf("invalid box id %q; use 1 to %d letters, digits, _ . and -", plain.Shorten(s.ID, maxID), maxID)
	}
	b := &Box{ID: s.ID, Kind: s.Kind, After: distinct(s.After), Options: s.Options}
	b.fillDefaults()
	if len(b.Options) > 0 {
		b.Kind = Question
	}
	if err := b.fill(s, root); err != nil {
		return nil, fmt.Errorf("box %s: %w", s.ID, err)
	}
	return b, nil
}

// fill gives a new box the sketch's label, files and check, and refuses what no box may have.
func (b *Box) fill(s Sketch, root string) error {
	if b.Kind != Component && b.Kind != Question && b.Kind != Note {
		return fmt.Errorf("invalid kind %q; allowed: component, question, note", plain.Shorten(string(b.Kind), maxID))
	}
	if err := b.setLabel(cmp.Or(s.Label, s.ID)); err != nil {
		return err
	}
	if err := b.setFiles(root, s.Files); err != nil {
		return err
	}
	if err := b.setCheck(s.Check, Agent); err != nil {
		return err
	}
	return fit("options", strings.Join(b.Options, " "), maxText)
}

func fit(what, text string, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("%d bytes of %s are over the limit of %d; write less", len(text), what, limit)
	}
	return nil
}

func distinct(items []string) []string {
	kept, seen := []string{}, map[string]bool{}
	for _, item := range items {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}

func (b *Box) setLabel(label string) error {
	b.Label = plain.Fold(label)
	if b.Label == "" {
		return errors.New(`the label is empty; give "label" as one line of text`)
	}
	return fit("label", b.Label, maxLabel)
}

func (b *Box) setFiles(root string, files []string) (err error) {
	if err := fit("files", strings.Join(files, " "), maxText); err != nil {
		return err
	}
	cleaned := make([]string, len(files))
	for i, file := range files {
		if cleaned[i], err = cleanGlob(root, file); err != nil {
			return err
		}
	}
	b.replaceFiles(distinct(cleaned))
	return nil
}

// replaceFiles leaves a pass to Observe, which knows whether the new globs cover the same content.
func (b *Box) replaceFiles(files []string) {
	if b.Check != "" && b.Status == Done && b.Pass == "" && !slices.Equal(b.Files, files) {
		b.Status = Doing
	}
	b.Files = files
}

// setCheck voids the result of the check that it replaces.
func (b *Box) setCheck(check string, by Actor) error {
	check = strings.TrimSpace(check)
	switch {
	case check == b.Check:
		return nil
	case check == "":
		return fmt.Errorf("a check cannot be removed; keep %q, or give another", b.Check)
	case b.Kind != Component:
		return fmt.Errorf("a %s cannot have a check; put the check on a component (adopt makes one of drift)", b.Kind)
	case strings.ContainsRune(check, 0):
		return errors.New("the check holds a NUL character; take it out")
	}
	b.flag(by, "changed a failing check")
	b.Check = check
	b.voidResult()
	return fit("check", check, maxText)
}

func (b *Box) voidResult() {
	b.CheckExit, b.CheckOutput, b.Pass = nil, "", ""
	if b.Status == Done || b.Status == Failed {
		b.Status = Todo
		if b.Writes > 0 {
			b.Status = Doing
		}
	}
}

// flag keeps the first reason, which names the check that the operator last knew.
func (b *Box) flag(by Actor, did string) {
	if by == Agent && b.failing() && b.Flag == "" {
		b.Flag = fmt.Sprintf("the agent %s: %s", did, secret.Shorten(b.Check, 200))
	}
}

func (b *Box) remove(by Actor) {
	if by == Agent && b.Removed {
		return
	}
	b.flag(by, "dropped this box while its check was failing")
	b.flagAnswer(by, "dropped")
	if by == Agent && b.AddedByOperator && b.Flag == "" {
		b.Flag = "the agent dropped this box, which you added"
	}
	b.Removed, b.RemovedByAgent = true, by == Agent
}

func (b *Box) removedByOperator() bool { return b.Removed && !b.RemovedByAgent }
