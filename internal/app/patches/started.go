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
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

const (
	mostStartedBytes = 128 << 20
	// In the archive, startedList names the paths, and startedFolder holds their files.
	startedList   = "started.json"
	startedFolder = "files/"
)

// started is what `patch start` has remembered of one tree.
type started struct {
	// Paths holds, for each remembered file or folder, the release that it belonged to then.
	Paths map[string]string `json:"paths"`
	files map[string]patch.Change
}

// Started says what `patch start` remembered.
type Started struct {
	Tree  string   `json:"tree"`
	Paths []string `json:"paths"`
	Files int      `json:"files"`
}

// startedPath goes by the tree's path from the store, so that a project can be moved.
func (v *Survey) startedPath(t *tree) string {
	rel, _ := filepath.Rel(safefile.Real(v.ws.Dir), t.real) // on another drive it is empty
	if rel == "" {
		rel = t.real
	}
	return v.ws.Path(records.LocalFolder + "/started/" + hashOf([]byte(filepath.ToSlash(rel)), false)[:16] + ".zip")
}

func (v *Survey) readStarted(t *tree) (started, error) {
	s := started{map[string]string{}, map[string]patch.Change{}}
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

func (s *started) unpack(data []byte) error {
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

func (s started) pack() ([]byte, error) {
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
func (s started) pathOf(name string) (inner string) {
	for path := range s.Paths {
		if isBelow(name, path) && (inner == "" || isBelow(path, inner)) {
			inner = path
		}
	}
	return inner
}

// isCurrent reports whether a remembered path still belongs to the same release. If it does not,
// its differences are upstream's work, and not edits.
func (s started) isCurrent(t *tree, path string) bool {
	return path != "" && s.Paths[path] == t.releaseOf(path)
}

// releaseOf is the commit of what git tracks, and otherwise the version of its package.
func (t *tree) releaseOf(path string) string {
	if repo, err := t.repo(); err == nil && repo.Tracks(t.ctx, path) {
		commit, _ := repo.Commit(t.ctx, "HEAD") // Open has just read it
		return commit
	}
	return t.VersionOf(t.PackageOf(path)).Text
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
		case entry.Type().IsRegular():
			rel, _ := filepath.Rel(top, found)
			names = append(names, filepath.ToSlash(filepath.Join(path, rel)))
		}
		return nil
	})
	return names, err
}

// Start remembers files as they are, so that a patch can be made from what changes in them.
func (v *Survey) Start(treeName string, given []string) (Started, error) {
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
	edits, _ := v.startedEdits(t) // what cannot be read is reported below
	for _, edit := range edits {
		if slices.ContainsFunc(paths, func(path string) bool { return isBelow(edit.File, path) }) {
			v.ws.Warnf("%s has an edit that no patch holds; from now on it counts as the original text", edit.File)
		}
	}
	result := Started{Tree: t.dir, Paths: paths}
	err = v.ws.Write(v.ctx, func(*exporter.Files) (err error) {
		result.Files, err = v.start(t, paths)
		return err
	})
	if err == nil {
		v.ws.RememberTree(v.ctx)
	}
	return result, err
}

// start needs the store's lock.
func (v *Survey) start(t *tree, paths []string) (count int, err error) {
	s, err := v.readStarted(t)
	if err != nil {
		return 0, err
	}
	size := 0
	for _, path := range paths {
		maps.DeleteFunc(s.Paths, func(other, _ string) bool { return isBelow(other, path) })
		maps.DeleteFunc(s.files, func(name string, _ patch.Change) bool { return isBelow(name, path) })
	}
	for _, file := range s.files {
		size += len(file.Data)
	}
	for _, path := range paths {
		names, err := v.filesBelow(t, path)
		if err != nil {
			return 0, err
		}
		for _, name := range names {
			file, err := t.Content(name)
			if err != nil {
				v.ws.Warnf("%s is not remembered: %v", name, err)
				continue
			}
			if size += len(file.Data); size > mostStartedBytes {
				return 0, fmt.Errorf("%s makes it more than 128 MiB to remember; "+
					"name only the files that you will edit", path)
			}
			s.files[name], count = file, count+1
		}
		s.Paths[path] = t.releaseOf(path)
	}
	data, err := s.pack()
	if err != nil {
		return 0, err
	}
	return count, v.ws.Replace(v.startedPath(t), data)
}

// startPort remembers the untracked files of a patch that conflicts, so that `patch refresh` can
// find the port. Unless they are about to get markers, an earlier memory stays: the port may have begun.
func (v *Survey) startPort(t *tree, r record, afresh bool) error {
	s, err := v.readStarted(t)
	if err != nil {
		return err
	}
	repo, untracked := t.repo()
	paths := slices.DeleteFunc(r.files(t), func(name string) bool {
		_, forbidden := v.writablePath(t, name)
		return forbidden != nil || (untracked == nil && repo.Tracks(v.ctx, name)) ||
			(!afresh && s.isCurrent(t, s.pathOf(name)))
	})
	if len(paths) > 0 {
		_, err = v.start(t, paths)
	}
	return err
}
