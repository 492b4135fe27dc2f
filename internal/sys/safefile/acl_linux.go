package safefile

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// keepACL gives a file the ACL of the one at model, and takes away one that only its folder has given it.
func keepACL(file *os.File, model string) error {
	fd := int(file.Fd())
	for _, name := range []string{"system.posix_acl_access", "system.nfs4_acl"} {
		var value []byte
		size, err := unix.Getxattr(model, name, nil)
		if err == nil { // few files have one, and need the room
			const largest = 64 << 10
			value = make([]byte, largest)
			size, err = unix.Getxattr(model, name, value)
		}
		switch {
		case errors.Is(err, unix.ENODATA):
			_ = unix.Fremovexattr(fd, name) // it seldom has one
		case err != nil: // the file system has no such ACLs
		default:
			if err := unix.Fsetxattr(fd, name, value[:size], 0); err != nil {
				return fmt.Errorf("its ACL cannot be kept: %w", err)
			}
		}
	}
	return nil
}
