package patches

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// Port says which patch has been made again by hand.
type Port struct {
	ID string
	// Paths are files that the port edits beside the patch's own. Diff, if given, is the whole port.
	Paths []string
	Diff  *Document
	// Clean names a folder or an archive that has the unpatched text.
	Clean string
	Leave
}

// Refreshed is a patch's new diff, and its verdict with that.
type Refreshed struct {
	Kept
	Status patch.Status `json:"status"`
	Reason patch.Reason `json:"reason"`
}

// Refresh makes a patch's diff and signs today's. The note stays, and so do the editions for other versions.
func (v *Survey) Refresh(port Port) (Refreshed, error) {
	r, err := v.namedWhole(port.ID)
	if err != nil {
		return Refreshed{}, err
	}
	if r.broken != nil {
		return Refreshed{}, r.broken
	}
	t, err := v.usableTree(r.tree)
	if err != nil {
		return Refreshed{}, err
	}
	if port.Diff == nil {
		data, err := v.portedAnywhere(r, t, port)
		if err != nil {
			return Refreshed{}, err
		}
		port.Diff = &Document{"the edits in " + t.dir, data}
	}
	diff, data, err := v.wholeDiff(t, *port.Diff, port.Leave)
	if err != nil {
		return Refreshed{}, fmt.Errorf("%s: %w", port.Diff.Name, err)
	}
	derived, _, err := diff.Derive(t.Tree)
	if err != nil {
		return Refreshed{}, fmt.Errorf("%s was not refreshed from %s: %w", r.file.ID(), port.Diff.Name, err)
	}
	if err := v.ws.Secrets().RefuseCode("the new diff", string(data)); err != nil && !port.AllowSecret {
		return Refreshed{}, err
	}
	// A port that was made in another copy of the package is kept under the patch's own paths.
	tree := t.Tree
	home, _ := r.checks.Home()
	if made, _ := derived.Home(); home != "" && made != "" && made != home {
		back := patch.Shift{From: made, To: home}
		if data, err = back.Diff(data); err == nil {
			diff, err = patch.ParseDiff(data)
		}
		if err != nil {
			return Refreshed{}, err
		}
		diff, derived, tree = diff.Shifted(patch.Shift{From: home, To: made}), derived.Shifted(back), patch.NewTree(t)
		tree.SetVersion(home, t.VersionOf(made))
	}
	derived.Pin = r.checks.Pin
	base := v.sharedBase(t, diff.Base(t.Tree), port.AllowSecret)
	err = v.ws.Write(v.ctx, func(files *exporter.Files) error { return r.replace(files, tree, derived, data, base) })
	if err != nil {
		return Refreshed{}, err
	}
	after := NewSurvey(v.ctx, v.ws)
	after.Registered(port.Leave, r.file.ID())
	report, err := after.Check(r.file.ID())
	if err != nil {
		return Refreshed{}, err
	}
	return Refreshed{Kept{r.file.ID(), r.diffPath(), string(data)}, report.Patches[0].Status,
		report.Patches[0].Reason}, nil
}

// replace writes the checks first: they take in the old diff, so a crash cannot lose it.
func (r record) replace(files *exporter.Files, tree *patch.Tree, derived patch.Checks, diff, base []byte) error {
	oldDiff, err := safefile.ReadIfThere(r.diffPath())
	if err != nil {
		return err
	}
	name := func(suffix string) string { return r.file.Beside(suffix).Name() }
	err = files.Update(name(records.ChecksSuffix), func(old []byte) ([]byte, error) {
		return patch.Refreshed(old, derived, oldDiff, tree)
	})
	if err == nil {
		err = files.Update(name(records.DiffSuffix), func([]byte) ([]byte, error) { return diff, nil })
	}
	switch {
	case err != nil:
		return err
	case base == nil:
		return files.Remove(name(records.BaseSuffix))
	}
	return files.Update(name(records.BaseSuffix), func([]byte) ([]byte, error) { return base, nil })
}

// portedAnywhere returns the port from the first copy of the patch's package that has one. A copy
// that is OK has only the old diff, so those come last.
func (v *Survey) portedAnywhere(r record, t *tree, port Port) (diff []byte, err error) {
	more, err := t.relativeAll(v.ws.WorkDir, port.Paths)
	if err != nil {
		return nil, err
	}
	places := v.placesOf(r)
	if len(places) == 0 {
		for _, found := range r.allCopies(t) {
			places = append(places, r.inCopy(found.folder))
		}
	}
	isOK := func(place record) bool { return v.verdictInStack(place, t.Tree).Status == patch.OK }
	for _, wantOK := range []bool{false, true} {
		for _, place := range places {
			if isOK(place) != wantOK {
				continue
			}
			var failed error
			if port.Clean != "" {
				diff, failed = v.sinceRelease(t, port.Clean, append(place.files(t), more...), r.file.ID())
			} else {
				diff, failed = v.ported(place, t, more)
			}
			if failed == nil || errors.Is(failed, errUnresolved) {
				return diff, failed
			}
			err = cmp.Or(err, failed)
		}
	}
	return nil, err
}

var errUnresolved = errors.New("still has conflict markers; resolve them first")

// ported returns the edits in a patch's files that no other live patch has.
func (v *Survey) ported(r record, t *tree, more []string) ([]byte, error) {
	s, err := v.readStarted(t)
	if err != nil {
		return nil, err
	}
	names := slices.Compact(slices.Sorted(slices.Values(append(r.files(t), more...))))
	repo, untracked := t.repo()
	var b baseline
	for _, name := range names {
		now, err := t.Content(name)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w; name a file within the tree", name, err)
		case now.HasConflict():
			return nil, fmt.Errorf("%s %w", name, errUnresolved)
		case untracked == nil && repo.Tracks(v.ctx, name):
			err = b.addCommitted(t, repo, name)
		case s.isCurrent(t, s.pathOf(name)):
			b.addStarted(s, name)
		case now.Gone:
		case r.adds(name) || (untracked == nil && repo.WouldTrack(v.ctx, name)):
			b.files = append(b.files, patch.Change{Name: name, Gone: true})
		default:
			err = v.addReverted(&b, r, t, name)
		}
		if err != nil {
			return nil, err
		}
	}
	diff, err := v.newEdits(t, b, r.file.ID(), more)
	if err == nil && diff == nil {
		err = fmt.Errorf("%s has no edit that could be this patch; make it first, or give it with --from-diff",
			listOf(names))
	}
	return diff, err
}

func (r record) adds(name string) bool {
	return slices.ContainsFunc(r.checks.Targets(), func(rule patch.Rule) bool {
		return rule.File == name && rule.Created
	})
}

// addReverted is for a file whose unpatched text nothing has kept. It can do only if the old diff
// is still in the file, as after a merge.
func (v *Survey) addReverted(b *baseline, r record, t *tree, name string) error {
	if diff, _ := r.movableDiff(t.Tree); diff != nil { // without one, the error below says what to do
		if out := diff.Only(t.Tree, []string{name}).Revert(t.Tree, v.merge); out.Clashes == nil && out.Files != nil {
			v.ws.Warnf("the unpatched %s was not remembered, so only the old diff's edits are found in it", name)
			file, err := out.Tree.Content(name)
			b.files = append(b.files, file)
			return err
		}
	}
	return fmt.Errorf("the unpatched text of %s is not known; name its release with --clean, give the port with --from-diff, "+
		"or reinstall the file, run `fieldnotes patch start %[1]s` and make the edit again", name)
}
