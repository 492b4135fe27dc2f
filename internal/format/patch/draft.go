package patch

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
)

// Change is what becomes of one file.
type Change struct {
	Name string
	Data []byte
	Gone bool
	// Executable is nil if the mode stays as it is.
	Executable *bool
	// From is the file that this one is a copy or the new name of, whose permissions it takes.
	From string
}

// HasConflict reports whether the file has git's markers of an unresolved conflict.
func (c Change) HasConflict() bool {
	text := append([]byte("\n"), c.Data...)
	return bytes.Contains(text, []byte("\n<<<<<<< ")) && bytes.Contains(text, []byte("\n>>>>>>> "))
}

// With returns a draft: the tree as it would be after the changes. Nothing is written.
func (t *Tree) With(changes ...Change) *Tree {
	draft := &Tree{source: t.source, under: cmp.Or(t.under, t), files: map[string]*file{}}
	if t.under != nil {
		maps.Copy(draft.files, t.files)
	}
	for _, change := range changes {
		f := newFile(change.Data)
		f.gone, f.executable, f.from = change.Gone, change.Executable, change.From
		if earlier := draft.files[change.Name]; earlier != nil {
			f.executable, f.from = cmp.Or(f.executable, earlier.executable), cmp.Or(f.from, earlier.from)
		}
		if renamed := draft.files[change.From]; renamed != nil {
			f.from = cmp.Or(renamed.from, f.from)
		}
		draft.files[change.Name] = f
	}
	return draft
}

// Changes returns, by name, the files in which a draft differs from the tree under it.
func (t *Tree) Changes() (changes []Change) {
	if t.under == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		if f := t.files[name]; !t.Same(t.under, name) {
			changes = append(changes, Change{name, f.data, f.gone, f.executable, f.from})
		}
	}
	return changes
}

// Same reports whether two trees have the same bytes and mode in a file, or both lack it.
func (t *Tree) Same(other *Tree, name string) bool {
	a, b := t.file(name), other.file(name)
	if a == b || a.gone || b.gone {
		return a.gone == b.gone
	}
	mine, _ := t.executable(name) // a system without modes has the same in both
	theirs, err := other.executable(name)
	return bytes.Equal(a.data, b.data) && (mine == theirs || err != nil)
}

// Alike reports whether most of a file's letters are in lines that the other tree's has too.
func (t *Tree) Alike(other *Tree, name string) bool {
	own, theirs := t.file(name).index(Lines), other.file(name).index(Lines)
	shared := 0
	for _, line := range own.keys {
		if theirs.places[line] != nil {
			shared += weight(line)
		}
	}
	return 2*shared > weight(own.keys...)
}

// Content returns a file as it was first read, as the change that would make it so.
func (t *Tree) Content(name string) (Change, error) {
	f := t.file(name)
	executable, _ := t.executable(name) // a file that is gone, or a system without modes, has none
	return Change{Name: name, Data: f.data, Gone: f.gone, Executable: &executable}, f.err
}

func (t *Tree) executable(name string) (bool, error) {
	if set := t.file(name).executable; set != nil {
		return *set, nil
	}
	return t.source.Executable(name)
}
