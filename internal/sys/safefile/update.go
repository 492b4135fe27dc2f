package safefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"fieldnotes/internal/fault"
)

// Change returns a file's new content. On both sides nil means that there is no file.
type Change func(old []byte) ([]byte, error)

// Update replaces a file of at most limit bytes by what change makes of it. Content that comes
// back the same is not written. The caller holds the lock that guards the file.
func Update(path string, limit int64, change Change) error {
	old, err := ReadUpTo(path, limit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Unreadable(path, err)
	}
	data, err := change(old)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case bytes.Equal(old, data) && (old == nil) == (data == nil):
		return nil
	case int64(len(data)) > limit:
		return fmt.Errorf("%s would be %w", path, ErrTooLarge)
	case data == nil:
		return Remove(path)
	}
	return Replace(path, data)
}

// UpdateShared is Update for a file that other programs write too, under the LockFile path+".lock".
func UpdateShared(ctx context.Context, path string, change Change) error {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return failed(path, err)
	}
	lock, err := TakeLockFile(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer lock.Release()
	Sweep(filepath.Dir(path))
	return Update(path, MaxSize, func(old []byte) ([]byte, error) {
		data, err := change(old)
		if err == nil && !lock.Held() {
			err = errors.New("another program took the lock, so nothing was written; try again")
		}
		return data, err
	})
}

// Remove deletes a file, if it is there.
func Remove(path string) error {
	if err := Unlink(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault.Cannot("remove "+path, err, "check the folder's permissions")
	}
	SyncDir(filepath.Dir(path))
	return nil
}
