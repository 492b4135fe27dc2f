package patches

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"fieldnotes/internal/format/patch"
)

// cleanBaseline is the unpatched text of some paths, from the release that they were installed from.
type cleanBaseline struct {
	baseline
	paths []string
}

// cleanBaselines returns the baseline of each place where the release is installed, the nearest
// first. With paths, it takes only what lies below those.
func (v *Survey) cleanBaselines(t *tree, given string, paths []string) (all []cleanBaseline, err error) {
	r, err := v.openRelease(given)
	if err != nil {
		return nil, err
	}
	overlays, err := r.installedIn(t, paths)
	if err != nil {
		return nil, err
	}
	for _, o := range overlays {
		b, err := v.baselineOf(o, paths)
		if err != nil {
			return nil, err
		}
		all = append(all, b)
	}
	return all, nil
}

// installedIn refuses a release of another version than the tree has: upstream's changes would
// pass for the user's.
func (r *release) installedIn(t *tree, paths []string) (overlays []overlay, err error) {
	var mismatch error
	for _, folders := range r.possiblePlaces(t, paths) {
		o, found := r.layOver(t, folders, paths)
		if !found {
			continue
		}
		has := o.installedID().Version
		if o.paths[0] == "." {
			has = t.Version()
		}
		switch {
		case o.isItself():
			return nil, fmt.Errorf("%s is the edited folder itself; name an unpatched copy", r.given)
		case has.Contradicts(r.id.Version):
			mismatch = cmp.Or(mismatch, fmt.Errorf("%s is another version than the tree's %s (from %s); get that release",
				r, has.Text, has.Source))
		default:
			overlays = append(overlays, o)
		}
	}
	if overlays == nil {
		const next = "check that it is the right release, and name the folder or the files that you edited"
		return nil, cmp.Or(mismatch, fmt.Errorf("%s was not found in %s; %s", r, t.dir, next))
	}
	return overlays, nil
}

// possiblePlaces returns, for each copy that the tree may have, the folders among which to look for it.
func (r *release) possiblePlaces(t *tree, paths []string) (places [][]string) {
	if len(paths) > 0 && paths[0] != "." {
		folders := foldersUpFrom(paths[0])
		if path.Base(paths[0]) == patch.Modules {
			folders = append(folders, path.Join(paths[0], r.id.Name))
		}
		return [][]string{folders}
	}
	if r.id.Name != "" {
		for _, found := range t.copiesOf(".", r.id.Name) {
			places = append(places, []string{found.folder})
		}
	}
	folders := []string{"."}
	for _, glob := range []string{"lib/python*/site-packages", "*/lib/python*/site-packages", "*/Lib/site-packages", "*"} {
		folders = append(folders, t.foldersLike(".", glob)...)
	}
	if places == nil {
		places = [][]string{folders}
	}
	return places
}

func (v *Survey) baselineOf(o overlay, named []string) (b cleanBaseline, err error) {
	for _, own := range o.paths {
		if len(named) == 0 || slices.ContainsFunc(named, func(path string) bool { return isBelow(own, path) }) {
			b.paths = append(b.paths, own)
		}
	}
	for _, name := range named {
		if slices.ContainsFunc(b.paths, func(path string) bool { return isBelow(path, name) }) {
			continue
		}
		if !o.covers(name) {
			return b, fmt.Errorf("%s is no part of %s; leave it out, or make a patch of its own", name, o.release)
		}
		b.paths = append(b.paths, name)
	}
	names := o.filesInTree()
	for _, path := range b.paths {
		present, err := v.filesBelow(o.tree, path)
		if err != nil {
			return b, err
		}
		names = append(names, present...)
	}
	laid := o.asTree()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		// npm renames the first of these to the second as it installs.
		isRenamed := o.tree.isInstalled(name) && (path.Base(name) == ".gitignore" || path.Base(name) == ".npmignore")
		if isRenamed || !slices.ContainsFunc(b.paths, func(path string) bool { return isBelow(name, path) }) {
			continue
		}
		was, notInRelease := laid.Content(name)
		now, notInTree := o.tree.Content(name)
		if err := cmp.Or(notInRelease, notInTree); err != nil {
			v.ws.Warnf("%s was not compared: %v", name, err)
			continue
		}
		if !now.Gone { // installers set modes of their own
			was.Executable = now.Executable
		}
		b.files = append(b.files, was)
	}
	return b, nil
}

// sinceRelease returns the edits that no live patch but except has, in the first copy that has any.
func (v *Survey) sinceRelease(t *tree, given string, paths []string, except string) ([]byte, error) {
	all, err := v.cleanBaselines(t, given, paths)
	if err != nil {
		return nil, err
	}
	for _, b := range all {
		for _, name := range b.names() {
			if now, _ := t.Content(name); now.HasConflict() && slices.Contains(paths, name) {
				return nil, fmt.Errorf("%s %w", name, errUnresolved)
			}
		}
		diff, err := v.newEdits(t, v.withoutIgnoredAdditions(t, b.baseline, paths), except, paths)
		if err != nil || diff != nil {
			v.nameWholeFiles(t, diff)
			return diff, err
		}
	}
	return nil, errors.New("the tree differs from " + given + " by no edit that a live patch does not hold already; " +
		"make the edit first, and check that the release is unpatched")
}

// withoutIgnoredAdditions leaves out build output and private settings, which no release has.
func (v *Survey) withoutIgnoredAdditions(t *tree, b baseline, named []string) baseline {
	var added []string
	for _, file := range b.files {
		if file.Gone && !slices.Contains(named, file.Name) && !patch.IsByproduct(file.Name) {
			added = append(added, file.Name)
		}
	}
	ignored := t.privateFiles(added)
	if len(ignored) > 0 {
		v.ws.Warnf("left out, since the release lacks it and git ignores it: %s; name a file to take it", listOf(ignored))
	}
	b.files = slices.DeleteFunc(b.files, func(file patch.Change) bool {
		_, isIgnored := slices.BinarySearch(ignored, file.Name)
		return isIgnored
	})
	return b
}

// nameWholeFiles warns of the files that only one side has, which may be an installer's work.
func (v *Survey) nameWholeFiles(t *tree, data []byte) {
	diff, err := patch.ParseDiff(data)
	if err != nil {
		return // the caller reads it too
	}
	if names := diff.AddedOrDeleted(t.Tree); names != nil {
		v.ws.Warnf("the patch also adds or deletes %s; name paths to choose", listOf(names))
	}
}
