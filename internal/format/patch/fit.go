package patch

import (
	"errors"
	"fmt"
	"slices"
)

// Applies returns nil if the whole diff fits tree as it stands, and otherwise the first misfit.
func (d *Diff) Applies(tree *Tree) error {
	files, err := d.place(tree)
	if err != nil {
		return err
	}
	for _, p := range files {
		if err := p.applies(tree); err != nil {
			return fmt.Errorf("%s: %w", p.name(), err)
		}
	}
	return nil
}

func (p placed) applies(tree *Tree) error {
	if p.to != "" && p.to != p.from && !tree.file(p.to).gone {
		return fmt.Errorf("the diff adds %s, which is there already", p.to)
	}
	if p.from == "" {
		return nil
	}
	f := tree.file(p.from)
	if err := f.usable(); err != nil {
		return err
	}
	if p.to == "" {
		if !slices.Equal(p.whole(false), splitLines(f.text)) {
			return errors.New("it is not the file that the diff deletes")
		}
		return nil
	}
	l, err := layOut(f, p)
	switch {
	case err != nil:
		return err
	case l.applied > 0:
		return fmt.Errorf("it already has %d of the %d hunks", l.applied, len(p.TextFragments))
	case l.fuzzy > 0:
		return errors.New("the lines around a hunk have changed")
	}
	return nil
}

// whole returns one side of all the hunks, which is the text of a file that the diff adds or deletes.
func (p placed) whole(applied bool) []string {
	var lines []string
	for _, hunk := range p.TextFragments {
		lines = append(lines, side(hunk.Lines, applied)...)
	}
	return lines
}

func (f *file) usable() error {
	if f.gone {
		return errors.New("the tree has no such file")
	}
	return f.err
}
