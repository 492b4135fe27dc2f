//go:build unix

package safefile

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// ReadListed is Read for a file that a listing has just shown to be regular. It makes half as
// many system calls, which counts when every note is read.
func ReadListed(path string) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.EINTR) {
		return Read(path)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = unix.Close(fd) }()
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG && stat.Size <= MaxSize {
		// One byte more shows a file that has grown.
		data := make([]byte, stat.Size+1)
		if n, err := unix.Read(fd, data); err == nil && int64(n) == stat.Size {
			return data[:n], nil
		}
	}
	return Read(path)
}
