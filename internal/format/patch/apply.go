package patch

import (
	"bytes"
	"errors"
	"strings"
)

// Outcome is what comes of applying a diff, or of taking it out.
type Outcome struct {
	// Tree is the draft with the whole diff in or out. With a clash it is the tree as it was.
	Tree *Tree
	// Files lists the files that change, and Merged says that the diff did not fit one as it stands.
	Files  []string
	Merged bool
	// Clashes says why nothing can change. Marked is then the draft with git's conflict markers,
	// or nil if a clash is of a kind that markers cannot show.
	Clashes []Clash
	Marked  *Tree
}

// Apply returns tree with the whole diff in it, or else with none of it.
func (d *Diff) Apply(tree *Tree, merge Merger) Outcome { return (&move{d, tree, merge, true}).run() }

// Revert returns tree with the whole diff taken out, or else with none of it.
func (d *Diff) Revert(tree *Tree, merge Merger) Outcome { return (&move{d, tree, merge, false}).run() }

// move is one application of a diff to a tree, forwards or backwards.
type move struct {
	*Diff
	tree    *Tree
	merge   Merger
	forward bool
}

// step is what a move does to one file of the diff.
type step struct {
	changes []Change
	merged  bool
	// clashes are those that the changes hold as conflict markers.
	clashes []Clash
}

func (m *move) run() Outcome {
	files, err := m.place(m.tree)
	if err != nil {
		return Outcome{Tree: m.tree, Clashes: []Clash{{Why: err.Error()}}}
	}
	var out Outcome
	var changes []Change
	markable := true
	for _, p := range files {
		s, err := m.file(p)
		if err != nil {
			markable, s.clashes = false, []Clash{m.misfit(p, err)}
		}
		changes, out.Merged = append(changes, s.changes...), out.Merged || s.merged
		out.Clashes = append(out.Clashes, s.clashes...)
	}
	out.Tree = m.tree.With(changes...)
	for _, change := range changes {
		if !out.Tree.Same(m.tree, change.Name) {
			out.Files = append(out.Files, change.Name)
		}
	}
	if out.Clashes != nil && markable {
		out.Marked = out.Tree
	}
	if out.Clashes != nil {
		out.Tree = m.tree
	}
	return out
}

// file returns no changes for a file that is already as the move wants it.
func (m *move) file(p placed) (step, error) {
	from, to, oldMode, newMode := p.from, p.to, p.OldMode, p.NewMode
	if !m.forward {
		from, to, oldMode, newMode = to, from, newMode, oldMode
	}
	if err := m.canCarry(p); err != nil {
		return step{}, err
	}
	var executable *bool
	if from == "" || (oldMode != 0 && newMode != 0 && oldMode != newMode) {
		executable = new(newMode&0o100 != 0)
	}
	if from == "" || to == "" {
		return m.wholeFile(p, to != "", executable)
	}
	source := from
	switch moves := from != to; {
	case moves && p.IsCopy && !m.forward:
		return step{}, errors.New("it began as a copy of " + p.from + ", so it has to be removed by hand")
	case moves && !m.tree.file(to).gone && !m.tree.file(from).gone && !p.IsCopy:
		return step{}, errors.New("the patch renames " + p.from + " to it, and the tree has both")
	case moves && !m.tree.file(to).gone:
		source = to
	case moves && executable == nil:
		was, _ := m.tree.executable(from) // a system without modes has none to keep
		executable = &was
	}
	if err := m.tree.file(source).usable(); err != nil {
		return step{}, err
	}
	data, s, err := m.edit(m.tree.file(source), p)
	if err != nil {
		return step{}, err
	}
	s.changes = []Change{{Name: to, Data: data, Executable: executable}}
	if source != to {
		s.changes[0].From = source
	}
	if source != to && !p.IsCopy {
		s.changes = append(s.changes, Change{Name: source, Gone: true})
	}
	return s, nil
}

// canCarry refuses a file that cannot be read, or of which the diff does not hold all that changes.
func (m *move) canCarry(p placed) error {
	const fileType, regular, emptyBlob = 0o170000, 0o100000, "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	for _, name := range []string{p.from, p.to} {
		if name != "" && m.tree.file(name).err != nil {
			return m.tree.file(name).err
		}
	}
	switch mode := p.OldMode | p.NewMode; {
	case mode != 0 && mode&fileType != regular:
		return errors.New("it is a symbolic link or a submodule")
	case p.IsBinary:
		return errors.New("it is a binary file")
	case p.to == "" && len(p.TextFragments) == 0 && !strings.HasPrefix(emptyBlob, p.OldOIDPrefix):
		return errors.New("the diff does not hold the text of the file that it deletes")
	}
	return nil
}

// wholeFile adds or removes a file. One with other text than the diff's is someone's work, and stays.
func (m *move) wholeFile(p placed, wanted bool, executable *bool) (step, error) {
	f, data := m.tree.file(p.name()), m.content(p)
	switch {
	case f.gone && wanted:
		if folder := m.tree.absentPackage(p.name()); folder != "" {
			return step{}, errors.New("the package " + folder + " is not installed")
		}
		return step{changes: []Change{{Name: p.name(), Data: data, Executable: executable}}}, nil
	case f.gone:
		return step{}, nil
	case f.text != newFile(data).text && wanted:
		return step{}, errors.New("it would be added, but a file of that name is there, with other text")
	case f.text != newFile(data).text:
		return step{}, errors.New("it would be deleted, but its text has changed since the patch was made")
	case wanted:
		return step{}, nil
	}
	return step{changes: []Change{{Name: p.name(), Gone: true}}}, nil
}

// absentPackage returns the folder in node_modules that would hold a file, if it is not there.
func (t *Tree) absentPackage(name string) string {
	if folder, _ := InstalledIn(name); folder != "" && t.file(folder).gone {
		return folder
	}
	return ""
}

// edit returns the new bytes of a file that stays. Where the text that the diff was made on is
// known, that decides: a hunk's few lines of context may also fit a twin of its real place.
func (m *move) edit(f *file, p placed) ([]byte, step, error) {
	if len(p.TextFragments) == 0 {
		return f.data, step{}, nil
	}
	old, wanted, known := m.sides(p)
	if !known {
		data, loose, err := m.rewrite(f, p, m.forward)
		return data, step{merged: loose}, err
	}
	if !m.forward {
		old, wanted = wanted, old
	}
	if converted := withLineEndsOf(f.data, old); !bytes.Equal(converted, old) && !bytes.Equal(f.data, wanted) {
		old, wanted = converted, withLineEndsOf(f.data, wanted)
	}
	if bytes.Equal(f.data, old) || bytes.Equal(f.data, wanted) {
		return wanted, step{}, nil
	}
	if data, ok := shifted(f.data, old, wanted); ok {
		return data, step{}, nil
	}
	return m.threeWay(f, p, old, wanted)
}

// shifted makes the changes from old to wanted in now, if the lines far around each are as they
// were and stand there only once. It spares the common case a run of git.
func shifted(now, old, wanted []byte) ([]byte, bool) {
	const margin = 8
	// A NUL, which no text has, stands for each end of a file.
	framed := func(data []byte) string { return "\x00\n" + string(data) + "\x00" }
	have, base := framed(now), framed(old)
	before, after := splitLines(base), splitLines(framed(wanted))
	onlyPlace := func(text, lines string) int {
		first := strings.Index("\n"+text, "\n"+lines)
		if first < 0 || strings.Contains(text[first:], "\n"+lines) {
			return -1
		}
		return first
	}
	var out strings.Builder
	done := 0
	for _, run := range differences(before, after) {
		above := strings.Join(before[max(0, run.before.start-margin):run.before.start], "")
		removed := strings.Join(before[run.before.start:run.before.end], "")
		around := above + removed + strings.Join(before[run.before.end:min(len(before), run.before.end+margin)], "")
		at := onlyPlace(have, around)
		if at < 0 || onlyPlace(base, around) < 0 || at+len(above) < done {
			return nil, false
		}
		out.WriteString(have[done:at+len(above)] + strings.Join(after[run.after.start:run.after.end], ""))
		done = at + len(above) + len(removed)
	}
	return []byte(strings.TrimSuffix(strings.TrimPrefix(out.String()+have[done:], "\x00\n"), "\x00")), true
}

// sides returns the whole file without and with the diff, if the first was kept.
func (d *Diff) sides(p placed) (old, patched []byte, known bool) {
	old, known = d.bases[p.baseName]
	if !known {
		return nil, nil, false
	}
	p.known = unpatchedState
	patched, _, err := d.rewrite(newFile(old), p, true)
	return old, patched, err == nil
}
