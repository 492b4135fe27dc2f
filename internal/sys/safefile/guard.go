package safefile

import (
	"io/fs"
	"os"
	"path/filepath"

	"fieldnotes/internal/sys/trust"
)

// Guard returns a trust.Refusal if the way to path has a symbolic link that must not be followed: one that lies in an
// untrusted project, and leads out of it or nowhere, or lies in its store's local folder. Every function of this
// package passes it, and so must whoever opens a path in another way. The path need not exist.
//
// It keeps out what a clone or an archive has brought, and not a process that swaps links while we work.
func Guard(path string) error {
	_, _, err := firstRefused(path)
	return err
}

// firstRefused returns the real place of the link that Guard refuses, and the rest of the path.
func firstRefused(path string) (link, rest string, refusal error) {
	if isWithoutLinks(path) {
		return "", "", nil
	}
	path = absolute(path)
	for end := len(filepath.VolumeName(path)) + 1; end <= len(path); end++ {
		if end < len(path) && !os.IsPathSeparator(path[end]) {
			continue
		}
		info, _ := os.Lstat(path[:end])
		if info == nil { // no link can be followed from here, and the caller will learn why
			break
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		dir, name := filepath.Split(path[:end])
		link := filepath.Join(resolved(dir), name)
		if refusal := judgeLink(link); refusal != nil {
			return link, path[end:], refusal
		}
	}
	return "", "", nil
}

func judgeLink(link string) error {
	project := trust.ProjectOf(filepath.Dir(link))
	if project == "" {
		return nil
	}
	target, err := filepath.EvalSymlinks(link)
	var does string
	switch {
	case err != nil:
		does = "leads nowhere"
	case !trust.Encloses(project, target):
		does = "leads out of the project"
	case trust.Encloses(filepath.Join(project, trust.StoreFolder, trust.LocalFolder), link):
		does = "is none of this machine's own files"
	}
	if does == "" || trust.Granted(project) {
		return nil
	}
	return trust.Refusal{Project: project, What: "the link " + link + " " + does + ", and is not followed"}
}

// Stat is os.Stat behind Guard.
func Stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil {
		err = Guard(path)
	}
	if err != nil {
		return nil, err
	}
	return info, nil
}

// Lstat is os.Lstat behind Guard. The last name may be any link.
func Lstat(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err == nil {
		err = Guard(filepath.Dir(path))
	}
	if err != nil {
		return nil, err
	}
	return info, nil
}

// ReadDir is os.ReadDir behind Guard.
func ReadDir(dir string) ([]fs.DirEntry, error) {
	if err := Guard(dir); err != nil {
		return nil, err
	}
	return os.ReadDir(dir)
}

// Unlink is os.Remove behind Guard. It removes a link itself, and does not wait for the disk.
func Unlink(path string) error {
	if err := Guard(filepath.Dir(path)); err != nil {
		return err
	}
	return os.Remove(path)
}

// DirFS is os.DirFS behind Guard.
func DirFS(dir string) fs.FS { return guardedFS(dir) }

type guardedFS string

func (dir guardedFS) Open(name string) (fs.File, error) {
	if err := Guard(filepath.Join(string(dir), name)); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.DirFS(string(dir)).Open(name)
}

// Stat keeps fs.Stat from opening a pipe.
func (dir guardedFS) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrInvalid}
	}
	return Stat(filepath.Join(string(dir), name))
}

// ReadDir keeps fs.ReadDir from opening a pipe.
func (dir guardedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrInvalid}
	}
	return ReadDir(filepath.Join(string(dir), name))
}
