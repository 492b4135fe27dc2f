//go:build unix

package tree

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func openDir(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
}

// statIn stats relative to an open folder, which spares the kernel a path walk per file.
func statIn(dir *os.File) func(name string) (fileInfo, error) {
	fd := int(dir.Fd())
	var st unix.Stat_t
	return func(name string) (fileInfo, error) {
		err := unix.Fstatat(fd, name, &st, 0)
		for errors.Is(err, unix.EINTR) {
			err = unix.Fstatat(fd, name, &st, 0)
		}
		return fileInfo{
			regular: st.Mode&unix.S_IFMT == unix.S_IFREG,
			size:    st.Size, modified: st.Mtim.Nano(), changed: st.Ctim.Nano(), inode: st.Ino,
		}, err
	}
}
