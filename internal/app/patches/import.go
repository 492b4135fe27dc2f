package patches

import (
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Candidate is one patch of a folder, a series or a mailbox.
type Candidate struct {
	// Name is its file's name, and Source is what its note remembers of that file.
	Name, Source string
	// Known is the id of the patch that an earlier import made of it.
	Known string
	// Err says why it cannot be registered.
	Err error
	Registration

	data []byte
	diff *patch.Diff
	// pin is set for a package manager's patch, and inPackage is then its data with the paths that it had.
	pin       *patch.Pin
	inPackage []byte
}

// Candidates returns, in order, what importing the folder or file at from would register. It writes nothing.
func (v *Survey) Candidates(treeName, from string, leave Leave) ([]Candidate, error) {
	t, err := v.usableTree(treeName)
	if err != nil {
		return nil, err
	}
	from = workspace.Expand(from, v.ws.WorkDir)
	for _, folder := range foldersOfPatches(from) {
		v.ws.Warnf("the patches in %s are left out; if you use them, import that folder too", folder)
	}
	all, err := v.readCandidates(t, from, leave)
	if err != nil {
		return nil, err
	}
	earlier, err := v.everyPatch()
	if err != nil {
		return nil, err
	}
	order := nextOrder(earlier)
	earlier = slices.DeleteFunc(earlier, func(r record) bool { return !v.isIn(r, t) })
	var series []*patch.Diff
	for i := range all {
		c := &all[i]
		if c.Err == nil {
			c.diff, c.Err = patch.ParseDiff(c.data)
		}
		if c.Err == nil {
			series = append(series, c.diff)
		}
	}
	stages := patch.Stages(series, t.Tree)
	for i := range all {
		c := &all[i]
		if c.Err != nil {
			continue
		}
		stage := stages[slices.Index(series, c.diff)]
		c.Source = c.sourceOf(c.diff)
		c.Known, c.Err = c.among(earlier)
		if c.Known == "" && c.Err == nil {
			var checks patch.Checks
			if checks, c.Err = v.derive(stage.Diff, stage.Tree); c.Err != nil {
				continue
			}
			checks.Pin = c.pin
			base := v.sharedBase(t, stage.Diff.Base(stage.Tree), leave.AllowSecret)
			c.Registration, c.Err = newRegistration(checks, c.diff, c.data, base)
			c.Order, order = order, order+1
		}
	}
	return all, nil
}

// among finds the patch that was made of the same diff, even if it has been refreshed or retired since.
func (c Candidate) among(earlier []record) (id string, err error) {
	for _, r := range earlier {
		kept, _ := r.keptDiff() // lint names a broken one
		if r.source == c.Source || (kept != nil && kept.Sum() == c.diff.Sum()) {
			return r.file.ID(), nil
		}
		if !strings.HasPrefix(r.source, c.Name+" (") {
			continue
		}
		if c.wasImportedAs(r) {
			return r.file.ID(), nil
		}
		if !note.Retired(r.status) {
			err = fmt.Errorf("it has changed since it was imported as %s; "+
				"set that patch's status=obsolete, and import again", r.file.ID())
		}
	}
	return "", err
}

// wasImportedAs allows for a package that has been installed in another folder since.
func (c Candidate) wasImportedAs(r record) bool {
	home, _ := r.checks.Home()
	if c.pin == nil || home == "" {
		return false
	}
	data, _ := patch.Below(home, c.inPackage) // it has just been read for its own folder
	diff, err := patch.ParseDiff(data)
	return err == nil && r.source == c.sourceOf(diff)
}

func (c Candidate) sourceOf(diff *patch.Diff) string {
	return fmt.Sprintf("%s (%.12s)", c.Name, diff.Sum())
}

// everyPatch returns the patches that have signs, the retired ones too.
func (v *Survey) everyPatch() ([]record, error) {
	all, _, err := facts.Map(v.ctx, v.notesWithChecks(), func(file records.File, n *note.Note) (record, bool) {
		return v.newRecord(file, n), true
	})
	return all, err
}

func nextOrder(earlier []record) int {
	last := 0
	for _, r := range earlier {
		last = max(last, r.order)
	}
	return last + 1
}
