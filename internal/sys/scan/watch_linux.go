package scan

import (
	"os"

	"golang.org/x/sys/unix"
)

const zfsMagic = 0x2fc12fc1

// tellsOfChanges is true only on file systems that this kernel alone writes. A network folder, or one that a
// virtual machine shares with its host, changes without an event.
func tellsOfChanges(dir *os.File) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(int(dir.Fd()), &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
		return true
	}
	return false
}
