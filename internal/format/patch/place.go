package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// deepest is the most leading folders that a diff's paths may lose.
const deepest = 32

// ErrChangedTwice reports a diff that is a series.
var ErrChangedTwice = errors.New("changed twice")

// placed is a file of a diff, with its paths in a tree. One is empty if the file is added or deleted.
type placed struct {
	*gitdiff.File
	from, to string
	known    knownState
	// baseName is what a base file calls it, in whichever copy of a package it is placed.
	baseName string
}

func (p placed) name() string { return cmp.Or(p.to, p.from) }

// place returns the diff's files by their paths in tree.
func (d *Diff) place(tree *Tree) (files []placed, err error) {
	strip := d.bestStrip(tree)
	seen := map[string]bool{}
	for _, f := range d.files {
		p := placed{File: f, known: d.known}
		if !f.IsNew {
			p.from, err = d.pathOf(f.OldName, strip)
		}
		if !f.IsDelete && err == nil {
			p.to, err = d.pathOf(f.NewName, strip)
		}
		if err != nil {
			return nil, err
		}
		if seen[p.name()] {
			return nil, fmt.Errorf("%s is %w; give one diff from the first state to the last, or a mailbox", p.name(), ErrChangedTwice)
		}
		p.baseName = Shift{d.shift.To, d.shift.From}.Path(cmp.Or(p.from, p.to))
		files, seen[p.name()] = append(files, p), true
	}
	return files, nil
}

// pathOf returns where a path of the diff leads once it has lost so many folders.
func (d *Diff) pathOf(name string, strip int) (string, error) {
	name, err := stripPath(name, strip)
	return d.shift.Path(name), err
}

func stripPath(name string, strip int) (string, error) {
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	if strip >= len(parts) || slices.Contains(parts, "..") {
		return CleanPath(name)
	}
	return CleanPath(strings.Join(parts[strip:], "/"))
}

// bestStrip drops the fewest folders with which the changed files are found. Added files
// have no say, and a deleted one only by its text: a namesake proves nothing.
func (d *Diff) bestStrip(tree *Tree) int {
	if d.strip != nil {
		return *d.strip
	}
	best, most := 0, 0
	if first := cmp.Or(d.files[0].NewName, d.files[0].OldName); !d.git && hasWrapper(first, tree) {
		best = 1
	}
	count := func(strip int) (found int) {
		for _, f := range d.files {
			name, err := d.pathOf(f.OldName, strip)
			if err != nil || f.IsNew || tree.file(name).gone {
				continue
			}
			text := tree.file(name).text
			if !f.IsDelete || (text != "" && text == strings.Join(placed{File: f}.whole(false), "")) {
				found++
			}
		}
		return found
	}
	most = count(best)
	for strip := 0; strip < deepest && (!d.git || most == 0); strip++ {
		if found := count(strip); found > most {
			best, most = strip, found
		}
	}
	return best
}

// hasWrapper reports whether a path starts with a folder, such as b/ or new/, that is not the tree's own.
func hasWrapper(name string, tree *Tree) bool {
	top, _, nested := strings.Cut(name, "/")
	top, err := CleanPath(top)
	return nested && err == nil && (top == "a" || top == "b" || tree.file(top).gone)
}

// For returns the diff with its paths read as those of the patch's targets. Without that, a file
// that is gone would be mistaken for a namesake in a folder above it.
func (d *Diff) For(checks Checks) (*Diff, error) {
	isTarget := map[string]bool{}
	for _, rule := range checks.Targets() {
		isTarget[rule.File] = true
	}
	best, most := 0, 0
	for strip := range deepest {
		found := 0
		for _, f := range d.files {
			if name, err := d.pathOf(cmp.Or(f.NewName, f.OldName), strip); err == nil && isTarget[name] {
				found++
			}
		}
		if found > most {
			best, most = strip, found
		}
	}
	if most == 0 {
		return nil, errors.New("it changes none of the files that the checks file names")
	}
	settled := *d
	settled.strip = &best
	return &settled, nil
}

// Files returns the paths in tree that the diff reads or writes.
func (d *Diff) Files(tree *Tree) (names []string) {
	files, _ := d.place(tree) // a diff that cannot be placed touches nothing
	for _, p := range files {
		names = append(names, p.from, p.to)
	}
	return slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
}

// AddedOrDeleted returns the paths in tree of the files that only one side has.
func (d *Diff) AddedOrDeleted(tree *Tree) (names []string) {
	files, _ := d.place(tree) // a diff that cannot be placed touches nothing
	for _, p := range files {
		if p.from == "" || p.to == "" {
			names = append(names, p.name())
		}
	}
	return names
}

// Only returns the part of the diff that touches the named files of tree.
func (d *Diff) Only(tree *Tree, names []string) *Diff {
	files, _ := d.place(tree) // a diff that cannot be placed touches nothing
	part := *d
	part.files, part.strip = nil, new(d.bestStrip(tree))
	for _, p := range files {
		if slices.Contains(names, p.from) || slices.Contains(names, p.to) {
			part.files = append(part.files, p.File)
		}
	}
	return &part
}
