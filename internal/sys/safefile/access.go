package safefile

import (
	"cmp"
	"io/fs"
	"os"
)

const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// access says who may use a new file. The zero value leaves that to the umask and the folder.
type access struct {
	mode fs.FileMode
	// like, if set, is the file at likePath, whose owner, mode and ACL it takes.
	like     fs.FileInfo
	likePath string
}

// whileWritten lets nobody open the file who will not be allowed to.
func (a access) whileWritten() fs.FileMode {
	if a.like != nil {
		return 0o600
	}
	return cmp.Or(a.mode, 0o666)
}

func (a access) giveTo(file *os.File) error {
	if a.like == nil {
		if a.mode != 0 {
			_ = file.Chmod(a.mode) // undoes the umask; file systems without modes refuse
		}
		return nil
	}
	sameOwner, sameGroup := keepOwner(file, a.like)
	if err := keepACL(file, a.likePath); err != nil {
		return err
	}
	_ = file.Chmod(narrowed(a.like.Mode()&modeBits, sameOwner, sameGroup)) // as above
	return nil
}

// narrowed keeps what was meant for an owner or a group from passing to another. Only root may give a file away.
func narrowed(mode fs.FileMode, sameOwner, sameGroup bool) fs.FileMode {
	if !sameOwner {
		mode &^= fs.ModeSetuid
	}
	if !sameGroup {
		beyondOthers := 0o070 &^ (mode & 0o007 << 3)
		mode &^= fs.ModeSetgid | beyondOthers
	}
	return mode
}
