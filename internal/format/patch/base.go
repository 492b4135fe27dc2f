package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"unicode/utf8"

	"fieldnotes/internal/text/jsonio"
)

// Bytes is a file's content in JSON: a string, or {"base64": …} if it is not UTF-8.
type Bytes []byte

type encodedBytes struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON keeps text readable.
func (b Bytes) MarshalJSON() ([]byte, error) {
	if utf8.Valid(b) {
		return jsonio.Marshal(string(b))
	}
	return json.Marshal(encodedBytes{b})
}

// UnmarshalJSON takes both forms.
func (b *Bytes) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = Bytes(text)
		return nil
	}
	var encoded encodedBytes
	err := json.Unmarshal(data, &encoded)
	*b = encoded.Base64
	return err
}

// Base is a patch's base file: the text that its diff was made on, which a three-way merge needs.
type Base struct {
	SchemaVersion int `json:"schema_version"`
	// DiffSum ties the text to one diff, so that a diff that was edited by hand is not merged from it.
	DiffSum string           `json:"diff_sha256"`
	Files   map[string]Bytes `json:"files"`
}

// Base returns the unpatched text of the files that the diff edits, from a tree that has either side.
func (d *Diff) Base(tree *Tree) Base {
	base := Base{1, d.sum, map[string]Bytes{}}
	files, _ := d.place(tree) // what cannot be placed has no base
	for _, p := range files {
		if p.from == "" || p.to == "" || len(p.TextFragments) == 0 {
			continue
		}
		f := tree.file(p.to)
		if f.gone {
			f = tree.file(p.from)
		}
		old, _, err := d.rewrite(f, p, false)
		if err != nil {
			continue
		}
		// The diff must lead from that text to the same place, and not to a twin of it.
		patched, _, err := d.rewrite(f, p, true)
		p.known = unpatchedState
		if again, _, _ := d.rewrite(newFile(old), p, true); err == nil && bytes.Equal(again, patched) {
			base.Files[p.baseName] = old
		}
	}
	return base
}

// ErrOtherDiff reports a base file that was kept for another diff.
var ErrOtherDiff = errors.New("the diff has been changed since this text was kept for it, so it cannot be merged")

// WithBase returns the diff with the text that a base file holds, beside what it has already.
func (d *Diff) WithBase(data []byte) (*Diff, error) {
	var base Base
	switch err := jsonio.Decode(data, &base); {
	case err != nil:
		return d, err
	case base.SchemaVersion != 1:
		return d, fmt.Errorf("this program reads only version 1, not %d", base.SchemaVersion)
	case base.DiffSum != d.sum:
		return d, ErrOtherDiff
	}
	return d.withBases(base.Files), nil
}

// MadeOn takes the missing base from a tree that the diff fits as it stands. A diff that holds an
// earlier patch's edit too can then be merged once that patch is in.
func (d *Diff) MadeOn(tree *Tree) *Diff {
	if d.bases != nil || d.Applies(tree) != nil {
		return d
	}
	return d.withBases(d.Base(tree).Files)
}

func (d *Diff) withBases(files map[string]Bytes) *Diff {
	with := *d
	with.bases = map[string][]byte{}
	maps.Copy(with.bases, d.bases)
	for name, data := range files {
		with.bases[name] = data
	}
	return &with
}

// Sum identifies the diff's text.
func (d *Diff) Sum() string { return d.sum }

// Approach returns old with those hunks of the diff applied that bring it no further from now. That is
// as much of a damaged patch as now still has. With undo, it also takes out the hunks that now has lost.
func (d *Diff) Approach(old, now *Tree, undo bool) *Tree {
	files, _ := d.place(old) // what cannot be placed accounts for nothing
	for _, p := range files {
		if p.from != p.to {
			old = d.approachWhole(p, old, now, undo)
			continue
		}
		f, goal := old.file(p.to), now.file(p.to)
		l, err := layOut(f, p)
		if err != nil || f.usable() != nil {
			continue
		}
		gap := distance(f, goal)
		data, err := d.turn(f, p, l, func(hunk int) bool {
			turned, err := d.turn(f, p, l, func(other int) bool { return other == hunk })
			left := distance(newFile(turned), goal)
			if l.hunks[hunk].applied {
				return err == nil && undo && left < gap
			}
			return err == nil && left <= gap
		})
		if err == nil {
			old = old.With(Change{Name: p.to, Data: data})
		}
	}
	return old
}

// approachWhole is Approach for a file that the diff adds, deletes or renames.
func (d *Diff) approachWhole(p placed, old, now *Tree, undo bool) *Tree {
	isIn := (p.to == "" && now.file(p.from).gone) || (p.to != "" && !now.file(p.to).gone)
	if !isIn && !undo {
		return old
	}
	s, _ := (&move{d, old, neverMerge, isIn}).file(p) // what does not fit stays as it is
	return old.With(s.changes...)
}

func neverMerge(_, _, _ []byte) ([]byte, bool, error) { return nil, false, errors.ErrUnsupported }
