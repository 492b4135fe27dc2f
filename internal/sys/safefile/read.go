// Package safefile reads and writes single files without hanging, without leaving half of one, and without
// following a stranger's link out of a project.
package safefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"fieldnotes/internal/fault"
)

// MaxSize is the largest file that is read whole.
const MaxSize = 16 << 20

// ErrTooLarge reports input over MaxSize.
var ErrTooLarge error = fault.Advised("larger than the 16 MiB file limit; split it or move it out of the store")

// ErrNotRegular reports a folder, pipe or device where a file was expected.
var ErrNotRegular = errors.New("not a regular file")

// Open opens a regular file for reading. It never opens a pipe or a device.
func Open(path string) (*os.File, fs.FileInfo, error) {
	info, err := Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	// Non-blocking, in case a pipe has just taken the file's place.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return file, info, err
}

// Read returns the content of a regular file of at most MaxSize bytes.
func Read(path string) ([]byte, error) {
	return ReadUpTo(path, MaxSize)
}

// ReadUpTo is Read with another limit.
func ReadUpTo(path string, limit int64) ([]byte, error) {
	file, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return readAll(file, info.Size(), limit)
}

// ReadStream reads a stream, such as standard input, of at most MaxSize bytes.
func ReadStream(r io.Reader) ([]byte, error) {
	return readAll(r, 0, MaxSize)
}

func readAll(r io.Reader, expected, limit int64) ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(buf.Len()) > limit {
		return nil, ErrTooLarge
	}
	return buf.Bytes(), nil
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether anything has this name, be it only a link that leads nowhere.
func Exists(path string) bool {
	_, err := Lstat(path)
	return err == nil
}

// ReadIfThere is Read for a file that need not exist, for which it returns nil. Its error is a
// fault.Problem.
func ReadIfThere(path string) ([]byte, error) {
	data, err := Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Unreadable(path, err)
	}
	return data, nil
}

// ReadWithMode is Read, with the file's permissions.
func ReadWithMode(path string) ([]byte, fs.FileMode, error) {
	info, err := Stat(path)
	if err != nil {
		return nil, 0, err
	}
	data, err := Read(path)
	return data, info.Mode().Perm(), err
}
