package exporter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/safefile"
)

// UpdateShared replaces a file that other programs write too by what change makes of its
// content. On both sides nil means that there is no file. The lock is the file path+".lock",
// created exclusively and taken over once it is 30 seconds old. The file need not be in a store.
func UpdateShared(ctx context.Context, path string, change func(old []byte) ([]byte, error)) error {
	if err := safefile.MakeDir(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w; check the folder's permissions", path, fault.Cause(err))
	}
	lock, err := safefile.TakeLockFile(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer lock.Release()
	old, err := safefile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Unreadable(path, err)
	}
	data, err := change(old)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case bytes.Equal(old, data) && (old == nil) == (data == nil):
		return nil
	case len(data) > safefile.MaxSize:
		return fmt.Errorf("%s would be %w", path, safefile.ErrTooLarge)
	case !lock.Held():
		return fmt.Errorf("another program took the lock on %s, so nothing was written; try again", path)
	case data != nil:
		return safefile.Replace(path, data)
	}
	return (&Files{filepath.Dir(path)}).Remove(filepath.Base(path))
}
