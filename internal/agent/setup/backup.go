package setup

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/internal/safefile"
)

// keepsake is a private copy of a settings file as it was before setup. It is kept only where
// taking our entries out would not give the file back, such as one that held an empty "hooks".
// It is named by what taking them out does give, so it never undoes a later edit.
type keepsake struct {
	path string
	// original is nil if no copy is to be kept.
	original []byte
}

func keepsakeOf(file string, stripped []byte) keepsake {
	cache, err := os.UserCacheDir()
	if err != nil {
		return keepsake{}
	}
	sum := sha256.Sum256(append([]byte(safefile.Real(file)+"\x00"), stripped...))
	return keepsake{path: filepath.Join(cache, "fieldnotes", "setup", fmt.Sprintf("%x", sum[:16]))}
}

func (k keepsake) read() ([]byte, bool) {
	data, err := safefile.Read(k.path)
	return data, err == nil
}

// update reports nothing: without the copy, removal still keeps every setting of the user's.
func (k keepsake) update() {
	if k.path == "" {
		return
	}
	_ = os.Remove(k.path)
	if k.original != nil && os.MkdirAll(filepath.Dir(k.path), 0o700) == nil {
		_ = safefile.Create(k.path, k.original)
	}
}
