//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner does what this user may: anyone may keep a group that they are in.
func keepOwner(file *os.File, like fs.FileInfo) (sameOwner, sameGroup bool) {
	want := like.Sys().(*syscall.Stat_t)
	if file.Chown(int(want.Uid), int(want.Gid)) == nil {
		return true, true
	}
	_ = file.Chown(-1, int(want.Gid)) // the result is looked at, since some file systems refuse even no change
	info, err := file.Stat()
	if err != nil {
		return false, false
	}
	have := info.Sys().(*syscall.Stat_t)
	return have.Uid == want.Uid, have.Gid == want.Gid
}
