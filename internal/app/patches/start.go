package patches

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
)

// Started says what `patch start` remembered.
type Started struct {
	Tree  string   `json:"tree"`
	Paths []string `json:"paths"`
	Files int      `json:"files"`
	// TreeName is what a later command must pass as --tree, or empty for the main tree.
	TreeName string `json:"tree_name,omitempty"`
}

// Start remembers files as they are, or as a clean release has them, so that a patch can be made
// from what differs.
func (v *Survey) Start(treeName string, given []string, clean string) (Started, error) {
	t, err := v.usableTree(treeName)
	if err != nil {
		return Started{}, err
	}
	paths, err := t.relativeAll(v.ws.WorkDir, given)
	if err != nil {
		return Started{}, err
	}
	for _, path := range paths {
		if !safefile.Exists(t.path(path)) {
			return Started{}, fault.NotFound("%s has no %s; check the path, and for a new file name its folder",
				t.dir, path)
		}
	}
	var files []patch.Change
	if clean == "" {
		v.warnOfEdits(t, paths)
		files, err = v.filesNow(t, paths)
	} else {
		paths, files, err = v.filesOfRelease(t, clean, paths)
	}
	if err != nil {
		return Started{}, err
	}
	err = v.ws.Write(v.ctx, func(*exporter.Files) error { return v.start(t, paths, files) })
	if err == nil {
		v.ws.RememberTree(v.ctx)
	}
	return Started{Tree: t.dir, Paths: paths, Files: len(files), TreeName: v.ws.TreeName(treeName)}, err
}

func (v *Survey) warnOfEdits(t *tree, paths []string) {
	edits, _, _ := v.startedEdits(t) // start reports what cannot be read
	for _, edit := range edits {
		if slices.ContainsFunc(paths, func(path string) bool { return isBelow(edit.File, path) }) {
			v.ws.Warnf("%s has an edit that no patch holds; from now on it counts as the original text", edit.File)
		}
	}
}

func (v *Survey) filesOfRelease(t *tree, clean string, named []string) (paths []string, files []patch.Change, err error) {
	all, err := v.cleanBaselines(t, clean, named)
	for _, b := range all {
		paths, files = append(paths, b.paths...), append(files, b.files...)
	}
	return paths, slices.DeleteFunc(files, func(file patch.Change) bool { return file.Gone }), err
}

var errTooMuch = errors.New("that makes it more than 128 MiB to remember; name only the files that you will edit")

func (v *Survey) filesNow(t *tree, paths []string) (files []patch.Change, err error) {
	size := 0
	for _, path := range paths {
		names, err := v.filesBelow(t, path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file, err := t.Content(name)
			if err != nil {
				v.ws.Warnf("%s is not remembered: %v", name, err)
				continue
			}
			size += len(file.Data)
			if size > mostStartedBytes {
				return nil, fmt.Errorf("%s: %w", path, errTooMuch)
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// start remembers files as all that the paths hold. It needs the store's lock.
func (v *Survey) start(t *tree, paths []string, files []patch.Change) error {
	s, err := v.readStarted(t)
	if err != nil {
		return err
	}
	for _, path := range paths {
		maps.DeleteFunc(s.Paths, func(other, _ string) bool { return isBelow(other, path) })
		maps.DeleteFunc(s.files, func(name string, _ patch.Change) bool { return isBelow(name, path) })
		s.Paths[path] = t.releaseOf(path)
	}
	for _, file := range files {
		s.files[file.Name] = file
	}
	size := 0
	for _, file := range s.files {
		size += len(file.Data)
	}
	if size > mostStartedBytes {
		return fmt.Errorf("%s: %w", listOf(paths), errTooMuch)
	}
	data, err := s.pack()
	if err != nil {
		return err
	}
	return v.ws.Replace(v.startedPath(t), data)
}

// startAfresh renews what `patch start` remembered, before patches go back into files that git does not
// track. It remembers an updated path as it is now, so that upstream's changes are not taken for edits.
// It also remembers the files of a conflict, so that `patch refresh` can see how the user resolved it. Unless
// those are about to get markers, an earlier memory of them stays: the user may have begun to edit them.
func (p *rehearsal) startAfresh(t *tree) error {
	s, err := p.readStarted(t)
	if err != nil {
		return err
	}
	upgraded := s.upgraded(t)
	var paths, overwritten []string
	for _, r := range p.patchesIn(t) {
		move := p.moves[r.file.ID()]
		if move.Result != Applied && move.Result != Merged && move.Result != Conflicted {
			continue
		}
		for _, name := range r.files(t) {
			path := s.pathOf(name)
			isStale := path != "" && !slices.Contains(paths, path) && !s.isCurrent(t, path)
			switch {
			case isStale:
				paths = append(paths, path)
			case path != "" && upgraded(name) && t.PackageOf(name) != "":
				paths = append(paths, t.PackageOf(name))
			case path != "" && move.Result != Conflicted && !slices.Contains(paths, path) && p.wasOverwritten(t, s, path):
				paths, overwritten = append(paths, path), append(overwritten, path)
			case move.Result == Conflicted && (path == "" || slices.Contains(move.Files, name)):
				paths = append(paths, name)
			}
		}
	}
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		_, forbidden := p.writablePath(t, path)
		return forbidden != nil || t.tracks(path)
	})
	if len(paths) == 0 {
		return nil
	}
	p.warnOfUpdate(t, overwritten)
	files, err := p.filesNow(t, paths)
	if err != nil {
		return err
	}
	return p.start(t, paths, files)
}

// warnOfUpdate names the files of overwritten paths that differ, in case one was an edit after all.
// A file that has lost a patch needs no word: it was replaced.
func (v *Survey) warnOfUpdate(t *tree, overwritten []string) {
	if overwritten == nil {
		return
	}
	b, _, _ := v.startedBaseline(t) // start reports what cannot be read
	var names, replaced []string
	for _, r := range v.patchesIn(t) {
		if v.verdictInStack(r, t.Tree).Status == patch.Missing {
			replaced = append(replaced, r.files(t)...)
		}
	}
	for _, edit := range v.editsSince(t, b) {
		isHere := slices.ContainsFunc(overwritten, func(path string) bool { return isBelow(edit.File, path) })
		if isHere && !slices.Contains(replaced, edit.File) {
			names = append(names, edit.File)
		}
	}
	if names != nil {
		v.ws.Warnf("what changed in %s while the patch was lost now counts as upstream's text", listOf(names))
	}
}
