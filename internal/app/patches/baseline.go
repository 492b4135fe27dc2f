package patches

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
)

// baseline is how some files of a tree were before they were edited.
type baseline struct {
	files []patch.Change
	// mayHavePatches says that patches which are lost now may have been in that text.
	mayHavePatches bool
	// started is the memory that the files were taken from, if they all were.
	started remembered
}

func (b baseline) names() (names []string) {
	for _, file := range b.files {
		names = append(names, file.Name)
	}
	return names
}

// addCommitted takes a file from the last commit.
func (b *baseline) addCommitted(t *tree, repo *git.Repo, name string) error {
	data, executable, err := repo.Committed(t.ctx, name)
	gone := errors.Is(err, fs.ErrNotExist)
	if err != nil && !gone {
		return fmt.Errorf("%s: %w", name, err)
	}
	b.files = append(b.files, patch.Change{Name: name, Data: data, Gone: gone, Executable: executable})
	return nil
}

// addStarted takes a file from what `patch start` remembered.
func (b *baseline) addStarted(s remembered, name string) {
	file, was := s.files[name]
	file.Name, file.Gone = name, !was
	b.files, b.mayHavePatches = append(b.files, file), true
}

// startedBaseline returns the remembered files, and those that have been added beside them. It
// leaves out, and names, the paths that have been updated since.
func (v *Survey) startedBaseline(t *tree) (b baseline, updated []string, err error) {
	s, err := v.readStarted(t)
	if err != nil {
		return b, nil, err
	}
	b.started = s
	for _, path := range slices.Sorted(maps.Keys(s.Paths)) {
		if !s.isCurrent(t, path) {
			updated = append(updated, path)
			continue
		}
		names, err := v.filesBelow(t, path)
		if err != nil {
			return b, nil, err
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(names, maps.Keys(s.files))))) {
			if s.pathOf(name) != path {
				continue
			}
			if _, unreadable := t.Content(name); unreadable == nil {
				b.addStarted(s, name)
			}
		}
	}
	old, upgraded := t.With(b.files...), s.upgraded(t)
	b.files = slices.DeleteFunc(b.files, func(file patch.Change) bool {
		return !old.Same(t.Tree, file.Name) && upgraded(file.Name)
	})
	return b, updated, nil
}

// files returns the patch's targets in the edition that serves the tree, or else in all.
func (r record) files(t *tree) (names []string) {
	rules := r.checks.Targets()
	if at := r.checks.EditionFor(t.Tree); at >= 0 {
		rules = r.checks.Editions[at].Targets
	}
	for _, rule := range rules {
		names = append(names, rule.File)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// patchesIn returns a tree's live patches, once for each place, in the order of their registration.
func (v *Survey) patchesIn(t *tree) []record {
	var own []record
	for key, s := range v.allStacks() {
		r := s.patches[slices.IndexFunc(s.patches, func(r record) bool { return r.key() == key })]
		if v.isIn(r, t) {
			own = append(own, r)
		}
	}
	return slices.SortedFunc(slices.Values(own), byRegistration)
}

// accountedFor returns the baseline with as much of the live patches as the tree has, but for the
// one that except names. What still differs from the tree is in no patch. Inseparable names the
// patches that are in the tree, and whose lines could not be put into the baseline.
func (v *Survey) accountedFor(t *tree, b baseline, except string) (old *patch.Tree, inseparable []string) {
	old = t.With(b.files...)
	edited := slices.DeleteFunc(b.names(), func(name string) bool { return old.Same(t.Tree, name) })
	isEdited := func(name string) bool { return slices.Contains(edited, name) }
	for _, r := range v.patchesIn(t) {
		if r.file.ID() == except || !slices.ContainsFunc(r.files(t), isEdited) {
			continue
		}
		s, at := v.stackOf(r)
		isIn := v.verdictInStack(r, t.Tree).Status == patch.OK
		if isIn && s.verdict(at, old).Status == patch.OK {
			continue
		}
		diff, _ := r.movableDiff(t.Tree) // lint names a broken one
		if diff != nil {
			diff = diff.Only(t.Tree, edited)
		}
		if diff != nil && isIn {
			if out := diff.Apply(old, v.merge); out.Clashes == nil {
				old = out.Tree
				continue
			}
		}
		if diff != nil {
			old = diff.Approach(old, t.Tree, b.mayHavePatches)
		}
		if isIn {
			inseparable = append(inseparable, r.file.ID())
		}
	}
	return old, inseparable
}

// newEdits returns, as a diff, the edits since a baseline that no other live patch has. A binary
// file is left out unless it is one of the named paths.
func (v *Survey) newEdits(t *tree, b baseline, except string, named []string) (diff []byte, err error) {
	old, inseparable := v.accountedFor(t, b, except)
	if inseparable != nil {
		v.ws.Warnf("the edits of %s could not be told from the new ones, so this patch may hold them too",
			listOf(inseparable))
	}
	for _, name := range slices.DeleteFunc(b.names(), patch.IsByproduct) {
		part, err := patch.Between(old, t.Tree, name)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(part, []byte("\n@@")) && bytes.HasSuffix(part, []byte(" differ\n")) &&
			!slices.Contains(named, name) {
			v.ws.Warnf("%s is not a text file, so it is no part of the patch", name)
			continue
		}
		diff = append(diff, part...)
	}
	return diff, nil
}

// sinceStart returns the new edits in the files that `patch start` remembered: those below paths, or else all.
func (v *Survey) sinceStart(t *tree, paths []string) ([]byte, error) {
	b, updated, err := v.startedBaseline(t)
	if err != nil {
		return nil, err
	}
	b.files = slices.DeleteFunc(b.files, func(file patch.Change) bool {
		return paths != nil && !slices.ContainsFunc(paths, func(path string) bool { return isBelow(file.Name, path) })
	})
	diff, err := v.newEdits(t, b, "", paths)
	const next = "run `fieldnotes patch start PATH` before you edit, or name the unpatched release with --clean"
	switch {
	case err != nil || diff != nil:
		return diff, err
	case updated != nil:
		return nil, fmt.Errorf("%s has been updated since it was remembered; %s", listOf(updated), next)
	case len(b.files) == 0:
		return nil, fmt.Errorf("no such files of %s were remembered; %s", t.dir, next)
	}
	return nil, errors.New("the remembered files have no edit that a live patch does not hold already; " + next)
}

// startedEdits lists the edits in remembered files that no live patch accounts for, and the paths
// in which edits cannot be told from an update.
func (v *Survey) startedEdits(t *tree) (edits []Edit, updated []string, err error) {
	b, updated, err := v.startedBaseline(t)
	if err != nil || b.files == nil {
		return nil, updated, err
	}
	edits = v.editsSince(t, b)
	for _, path := range slices.Sorted(maps.Keys(b.started.Paths)) {
		isHere := func(edit Edit) bool { return b.started.pathOf(edit.File) == path }
		if slices.ContainsFunc(edits, isHere) && v.wasOverwritten(t, b.started, path) {
			edits, updated = slices.DeleteFunc(edits, isHere), append(updated, path)
		}
	}
	return edits, updated, nil
}

func (v *Survey) editsSince(t *tree, b baseline) (edits []Edit) {
	old, _ := v.accountedFor(t, b, "")
	for _, name := range slices.DeleteFunc(b.names(), patch.IsByproduct) {
		was, _ := old.Content(name) // the baseline has only files that can be read
		now, _ := t.Content(name)
		change := map[[2]bool]git.Change{{true, false}: git.Added, {false, true}: git.Deleted, {}: git.Modified}
		if part, _ := patch.Between(old, t.Tree, name); part != nil {
			edits = append(edits, Edit{Tree: t.dir, File: name, Change: change[[2]bool{was.Gone, now.Gone}],
				Started: true})
		}
	}
	return edits
}
