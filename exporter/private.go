package exporter

import (
	"context"
	"path/filepath"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// Put replaces a private file and dates it, or with nil data removes it.
type Put func(path string, data []byte, modified time.Time) error

// WritePrivate runs change as the only writer of dir, a folder below local/ that only its owner may
// enter and that git ignores. It does not wait for the store's other writers, or for the disk: a
// file is whole after a kill, but may be lost in a power cut.
func (s Store) WritePrivate(ctx context.Context, dir string, change func(Put) error) error {
	if err := s.prepare(ctx, dir); err != nil {
		return err
	}
	if !safefile.IsDir(dir) {
		ignore := s.Path(records.LocalFolder + "/.gitignore")
		var err error
		if !safefile.Exists(ignore) {
			err = safefile.ReplacePrivate(ignore, []byte("*\n"), time.Time{})
		}
		if err == nil {
			err = safefile.MakeDirQuickly(dir, 0o700)
		}
		if err != nil {
			return fault.Cannot("create "+dir, err, "check the folder's permissions")
		}
	}
	unlock, err := safefile.LockPrivate(ctx, filepath.Join(dir, ".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	return change(func(path string, data []byte, modified time.Time) error {
		if data == nil {
			return safefile.Remove(path)
		}
		return safefile.ReplacePrivate(path, data, modified)
	})
}
