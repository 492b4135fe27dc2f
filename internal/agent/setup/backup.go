package setup

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/internal/sys/safefile"
)

// backup is a private copy of a settings file as it was before setup. It is kept only where
// taking our entries out would not give the file back, such as one that held an empty "hooks".
// It is named by what taking them out does give, so it never undoes a later edit.
type backup struct {
	path string
	// original is nil if no copy is to be kept.
	original []byte
}

func backupOf(file string, stripped []byte) backup {
	cache, err := os.UserCacheDir()
	if err != nil {
		return backup{}
	}
	sum := sha256.Sum256(append([]byte(safefile.Real(file)+"\x00"), stripped...))
	return backup{path: filepath.Join(cache, "fieldnotes", "setup", fmt.Sprintf("%x", sum[:16]))}
}

// update reports nothing: without the copy, removal still keeps every setting of the user's.
func (b backup) update() {
	if b.path == "" {
		return
	}
	_ = os.Remove(b.path)
	if b.original != nil && os.MkdirAll(filepath.Dir(b.path), 0o700) == nil {
		_ = safefile.Create(b.path, b.original)
	}
}
