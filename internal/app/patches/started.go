package patches

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/archive"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

const (
	mostStartedBytes = 128 << 20
	// In the archive, startedList names the paths, and startedFolder holds their files.
	startedList   = "started.json"
	startedFolder = "files/"
)

// remembered is what `patch start` has remembered of one tree.
type remembered struct {
	// Paths holds, for each remembered file or folder, the release that it belonged to then.
	Paths map[string]string `json:"paths"`
	files map[string]patch.Change
}

// Started says what `patch start` remembered.
type Started struct {
	Tree  string   `json:"tree"`
	Paths []string `json:"paths"`
	Files int      `json:"files"`
	// TreeName is what a later command must pass as --tree, or empty for the main tree.
	TreeName string `json:"tree_name,omitempty"`
}

// startedPath goes by the tree's path from the store, so that a project can be moved.
func (v *Survey) startedPath(t *tree) string {
	rel, _ := filepath.Rel(safefile.Real(v.ws.Dir), t.real) // on another drive it is empty
	if rel == "" {
		rel = t.real
	}
	return v.ws.Path(records.LocalFolder + "/started/" + hashOf([]byte(filepath.ToSlash(rel)), false)[:16] + ".zip")
}

func (v *Survey) readStarted(t *tree) (remembered, error) {
	s := remembered{map[string]string{}, map[string]patch.Change{}}
	data, err := safefile.ReadUpTo(v.startedPath(t), 2*mostStartedBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = s.unpack(data)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w; delete it, and run `fieldnotes patch start` again", v.startedPath(t),
			fault.Cause(err))
	}
	return s, nil
}

func (s *remembered) unpack(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		reader, err := entry.Open()
		if err != nil {
			return err
		}
		content, err := safefile.ReadStream(reader)
		if name, isFile := strings.CutPrefix(entry.Name, startedFolder); isFile {
			s.files[name] = patch.Change{Name: name, Data: content, Executable: new(entry.Mode()&0o100 != 0)}
		} else if err == nil {
			err = jsonio.Decode(content, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s remembered) pack() ([]byte, error) {
	list, err := jsonio.Marshal(s)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	add := func(name string, data []byte, executable bool) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if executable {
			header.SetMode(0o755)
		}
		writer, failed := archive.CreateHeader(header)
		if failed == nil {
			_, failed = writer.Write(data)
		}
		err = errors.Join(err, failed)
	}
	add(startedList, list, false)
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		add(startedFolder+name, s.files[name].Data, *s.files[name].Executable)
	}
	err = errors.Join(err, archive.Close())
	return packed.Bytes(), err
}

func isBelow(name, path string) bool { return path == "." || strings.HasPrefix(name+"/", path+"/") }

// pathOf returns the innermost remembered path that holds a file, or "".
func (s remembered) pathOf(name string) (inner string) {
	for path := range s.Paths {
		if isBelow(name, path) && (inner == "" || isBelow(path, inner)) {
			inner = path
		}
	}
	return inner
}

// isCurrent reports whether a remembered path still belongs to the same release. If it does not,
// its differences are upstream's work, and not edits.
func (s remembered) isCurrent(t *tree, path string) bool {
	if path == "" {
		return false
	}
	was, now := s.Paths[path], t.releaseOf(path)
	// A path that was remembered without its Python package has only the tree's version.
	return was == now || (patch.IsDistInfo(now) && !patch.IsDistInfo(was) && was == t.Version().Text)
}

// releaseOf is the commit of what git tracks, and otherwise the version of its package.
func (t *tree) releaseOf(path string) string {
	if t.tracks(path) {
		repo, _ := t.repo()
		commit, _ := repo.Commit(t.ctx, "HEAD") // Open has just read it
		return commit
	}
	version := t.VersionOf(t.PackageOf(path))
	if version.IsPythons() {
		return version.Source
	}
	return version.Text
}

func (t *tree) tracks(path string) bool {
	repo, err := t.repo()
	return err == nil && repo.Tracks(t.ctx, path)
}

// wasOverwritten reports whether a remembered path has lost a patch, and has no version that could
// show an update. The loss is then the only trace of one.
func (v *Survey) wasOverwritten(t *tree, s remembered, path string) bool {
	isLost := func(r record) bool {
		isHere := func(name string) bool { return s.pathOf(name) == path && t.PackageOf(name) == "" }
		return slices.ContainsFunc(r.files(t), isHere) && v.verdictInStack(r, t.Tree).Status == patch.Missing
	}
	return slices.ContainsFunc(v.patchesIn(t), isLost) && !t.tracks(path)
}

// upgraded returns a test for the files whose own package, below a remembered path, has been
// installed, removed or given another version since.
func (s remembered) upgraded(t *tree) func(name string) bool {
	remembered := unpacked{}
	for name, file := range s.files {
		remembered[name] = archive.File{Data: file.Data}
	}
	old := patch.NewTree(remembered)
	return func(name string) bool {
		path := s.pathOf(name)
		for _, folder := range foldersUpFrom(name) {
			if folder == path || !isBelow(folder, path) {
				break
			}
			if patch.IsDistInfo(folder) || old.VersionOf(folder).Text != t.VersionOf(folder).Text {
				return true
			}
		}
		return false
	}
}

// filesBelow lists the regular files at or below a path, but for those of git, the store and other packages.
func (v *Survey) filesBelow(t *tree, path string) (names []string, err error) {
	top, store := safefile.Real(t.path(path)), safefile.Real(v.ws.Dir)
	if !safefile.Within(t.real, top) {
		return nil, fmt.Errorf("%s: %w; name a path within it", path, errLeavesTree)
	}
	err = filepath.WalkDir(top, func(found string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fault.Unreadable(found, err)
		case entry.IsDir() && found != top &&
			(entry.Name() == ".git" || entry.Name() == "node_modules" || found == store):
			return fs.SkipDir
		case entry.Type().IsRegular() && !patch.IsByproduct(entry.Name()):
			rel, _ := filepath.Rel(top, found)
			names = append(names, filepath.ToSlash(filepath.Join(path, rel)))
		}
		return nil
	})
	return names, err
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
