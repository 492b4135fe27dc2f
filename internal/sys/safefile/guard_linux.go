//go:build !android

package safefile

import (
	"errors"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// isWithoutLinks asks the kernel in one call, where a look at each name would slow the reading of many notes. It is
// false if the kernel cannot tell.
func isWithoutLinks(path string) bool {
	if !filepath.IsAbs(path) {
		return false
	}
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &how)
	if err == nil {
		_ = unix.Close(fd)
	}
	return err == nil || errors.Is(err, unix.ENOENT)
}
