package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Recipe is what git apply or patch must be told to apply a diff to a tree.
type Recipe struct {
	// Strip is their -p.
	Strip     int
	CRLF      bool
	NoContext bool
}

// Applies returns how to apply the whole diff to tree, or the first conflict. It changes nothing.
func (d *Diff) Applies(tree *Tree) (Recipe, error) {
	files, strip, err := d.place(tree)
	if err != nil {
		return Recipe{}, err
	}
	recipe := Recipe{Strip: strip, CRLF: d.crlf}
	if d.prefixed {
		recipe.Strip++
	}
	for _, p := range files {
		if err := p.applies(tree); err != nil {
			return Recipe{}, fmt.Errorf("%s: %w", p.name(), err)
		}
		if p.from != "" && p.to != "" {
			recipe.CRLF = recipe.CRLF || tree.file(p.from).crlf
			recipe.NoContext = recipe.NoContext || slices.ContainsFunc(p.TextFragments, func(h *gitdiff.TextFragment) bool {
				return h.LeadingContext+h.TrailingContext == 0
			})
		}
	}
	return recipe, nil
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
	l, err := layOut(f, p.File)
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
