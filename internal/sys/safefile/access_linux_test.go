package safefile

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

const accessACL, defaultACL = "system.posix_acl_access", "system.posix_acl_default"

// sharedWithOne is the ACL that lets the owner and one other user write, and the group do nothing.
func sharedWithOne() []byte {
	const version, nobody = 2, 1<<32 - 1
	acl, _ := binary.Append(nil, binary.LittleEndian, struct {
		Version uint32
		Entries [5]aclEntry
	}{version, [5]aclEntry{{1, 6, nobody}, {2, 6, 1234}, {4, 0, nobody}, {16, 6, nobody}, {32, 0, nobody}}})
	return acl
}

type aclEntry struct {
	Tag, Permissions uint16
	ID               uint32
}

func aclOf(path string) []byte {
	acl := make([]byte, 256)
	size, _ := unix.Getxattr(path, accessACL, acl) // it fails if there is none
	return acl[:max(size, 0)]
}

func TestAReplacedFileKeepsWhoMayUseIt(t *testing.T) {
	for name, prepare := range map[string]func(path string) error{
		"its ACL": func(path string) error { return unix.Setxattr(path, accessACL, sharedWithOne(), 0) },
		"setgid":  func(path string) error { return os.Chmod(path, 0o750|fs.ModeSetgid) },
		"no ACL in a folder that gives one": func(path string) error {
			return unix.Setxattr(filepath.Dir(path), defaultACL, sharedWithOne(), 0)
		},
		"its owner": func(path string) error { return os.Chown(path, 1234, 1234) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte("old"), 0o640); err != nil {
				t.Fatal(err)
			}
			if err := prepare(path); err != nil {
				t.Skipf("this user or file system cannot: %v", err)
			}
			var before, after unix.Stat_t
			acl, noBefore := aclOf(path), unix.Stat(path, &before)
			err := Update(path, MaxSize, func([]byte) ([]byte, error) { return []byte("new"), nil })
			if noAfter := unix.Stat(path, &after); noBefore != nil || err != nil || noAfter != nil {
				t.Fatal(noBefore, err, noAfter)
			}
			if after.Mode != before.Mode || after.Uid != before.Uid || after.Gid != before.Gid || !bytes.Equal(aclOf(path), acl) {
				t.Errorf("%+v with the ACL %x became %+v with %x", before, acl, after, aclOf(path))
			}
		})
	}
}

func TestAnotherGroupGainsNoMoreThanOthers(t *testing.T) {
	if got := narrowed(0o774|fs.ModeSetgid|fs.ModeSetuid, false, false); got != 0o744 {
		t.Errorf("the mode is %v", got)
	}
}
