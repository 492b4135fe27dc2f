package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"

	"fieldnotes/internal/fault"
)

// TempPattern matches the temporary files. They are hidden, so that one left by a crash is never
// read as a record.
const TempPattern = ".fieldnotes-*.tmp"

// Replace makes path hold data: after a crash it holds the old content or the new, never a mix.
// An existing file keeps its owner, mode and ACL, and a symbolic link keeps pointing at it.
func Replace(path string, data []byte) error {
	if err := Guard(path); err != nil {
		return failed(path, err)
	}
	target := resolved(path)
	old, err := os.Stat(target)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: %w; name a file", path, ErrNotRegular)
	}
	if err == nil && old.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("cannot write %s: the file is read-only; make it writable first", path)
	}
	return failed(path, publish(target, data, access{like: old, likePath: target}, Rename))
}

// Rename is os.Rename, tried again for a moment on Windows, where it fails while a hook or a virus
// scanner has either file open.
func Rename(from, to string) error {
	if err := cmp.Or(Guard(filepath.Dir(from)), Guard(filepath.Dir(to))); err != nil {
		return err
	}
	return robustio.Rename(from, to)
}

// Create is Replace for a new file. If the name is taken, the error matches fs.ErrExist.
func Create(path string, data []byte) error { return CreateWithMode(path, data, 0) }

// CreateWithMode is Create with exactly these permissions, or with the usual ones for 0.
func CreateWithMode(path string, data []byte, mode fs.FileMode) error {
	return create(path, data, access{mode: mode.Perm()})
}

// CreateLike is Create for a file that those may use who may use the one at model.
func CreateLike(path string, data []byte, model string) error {
	info, err := Stat(model)
	if err != nil {
		return fault.Unreadable(model, err)
	}
	return create(path, data, access{like: info, likePath: model})
}

func create(path string, data []byte, like access) error {
	return failed(path, publish(path, data, like, func(temp, path string) error {
		err := os.Link(temp, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Some file systems have no hard links; there the caller's lock has to do.
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return Rename(temp, path)
	}))
}

func failed(path string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Cannot("write "+path, err, "check the folder's permissions and free space")
}

// LacksRoom reports whether a write failed on a full disk, a quota or a limit on the size of files.
func LacksRoom(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) ||
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull)
}

func publish(path string, data []byte, like access, move func(temp, path string) error) error {
	dir := filepath.Dir(path)
	if err := MakeDir(dir); err != nil {
		return err
	}
	temp := TempBeside(path)
	defer os.Remove(temp)
	if err := writeSynced(temp, data, like); err != nil {
		return err
	}
	if err := move(temp, path); err != nil {
		return err
	}
	SyncDir(dir)
	return nil
}

func writeSynced(path string, data []byte, who access) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, who.whileWritten())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := who.giveTo(file); err != nil { // only now, since a write clears the setuid bit
		return err
	}
	return file.Sync()
}

// Sweep removes the temporary files that crashes left in dir. The caller must be its only writer.
func Sweep(dir string) {
	if !IsDir(dir) {
		return
	}
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if left, _ := filepath.Match(TempPattern, name); left {
			os.Remove(filepath.Join(dir, name))
		}
	}
}

// MakeDir creates dir and its missing parents so that they survive a crash.
func MakeDir(dir string) error {
	if err := Guard(dir); err != nil {
		return err
	}
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := MakeDir(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	SyncDir(parent)
	return nil
}

// MakeDirQuickly is MakeDir with a mode, for a folder that is not worth waiting for the disk.
func MakeDirQuickly(dir string, mode fs.FileMode) error {
	if err := Guard(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, mode)
}

// SyncDir makes a folder's entries durable where the system can. It reports nothing: the write
// has happened by then, and a caller told otherwise would repeat it.
func SyncDir(dir string) {
	if runtime.GOOS == "windows" || Guard(dir) != nil {
		return
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// Claim creates a private file unless it exists, and reports whether it did. Nothing is synced.
// Missing folders are created with folderMode.
func Claim(path string, data []byte, folderMode fs.FileMode) (created bool, err error) {
	if err := MakeDirQuickly(filepath.Dir(path), folderMode); err != nil {
		return false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	_, err = file.Write(data)
	return true, errors.Join(err, file.Close())
}
