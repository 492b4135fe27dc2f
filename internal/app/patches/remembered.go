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
