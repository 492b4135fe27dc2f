//go:build unix

package terms

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func errnos() (all []syscall.Errno) {
	for errno := range syscall.Errno(256) {
		if errnoName(errno) != "" {
			all = append(all, errno)
		}
	}
	return all
}

func errnoName(errno syscall.Errno) string { return unix.ErrnoName(errno) }
