// Package db opens the search index: an SQLite file that holds nothing but a mirror of plain
// files, and so may be deleted at any moment. Its schema is private.
package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
	"fieldnotes/internal/sys/safefile"
)

// ErrDamaged matches the errors, from any package that uses an Index, which Reset cures.
var ErrDamaged = index.ErrDamaged

//nolint:unused // index.Conn reaches it through a promoted method
type handle = index.Handle

// Index is an open index. Any number of processes may have one file open. Reset and Close must
// not run concurrently with other uses of the same Index.
type Index struct {
	handle //nolint:unused // as above
	path   string
	unlock func()
	damage error // that Open found, until Check has reported it
}

// Open opens the index at path, creating or migrating it as needed, and starting it afresh if
// it is damaged. It refuses a database that a newer release or another program wrote. An empty
// path gives a temporary index, in memory.
func Open(ctx context.Context, path string) (*Index, error) {
	ix := &Index{}
	if path != "" {
		ix.path = safefile.Real(path)
		if err := os.MkdirAll(filepath.Dir(ix.path), 0o700); err != nil {
			return nil, fmt.Errorf("cannot create the folder of the index %s: %w", path, fault.Cause(err))
		}
	}
	err := ix.share(ctx)
	if errors.Is(err, ErrDamaged) {
		ix.damage = err
	}
	if errors.Is(err, errOutdated) || errors.Is(err, ErrDamaged) {
		err = ix.repair(ctx, false)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the index %s: %w", path, err)
	}
	return ix, nil
}

// Path returns the index's file, or "" for a temporary index.
func (ix *Index) Path() string { return ix.path }

// Reset empties the index by replacing its file. It waits for other processes to close it.
func (ix *Index) Reset(ctx context.Context) error {
	if err := ix.repair(ctx, true); err != nil {
		return fmt.Errorf("cannot rebuild the index %s: %w", ix.path, err)
	}
	return nil
}

// Close releases the index.
func (ix *Index) Close() error {
	var err error
	if conn := index.Conn(ix); conn != nil {
		err = conn.Close()
		index.Attach(ix, nil, nil)
	}
	if ix.unlock != nil {
		ix.unlock()
		ix.unlock = nil
	}
	return err
}

// park implements index.Park. While the lock is free, the file may be deleted, replaced or
// migrated, so the connection is resumed only if the very same file is there, unchanged.
func (ix *Index) park() index.Resume {
	before, err := os.Stat(ix.path)
	if err != nil || runtime.GOOS == "windows" { // there, an open file cannot be replaced
		_ = ix.Close()
		return func(context.Context) bool { return false }
	}
	ix.unlock()
	ix.unlock, ix.damage = nil, nil
	return func(ctx context.Context) bool {
		if ix.unlock, err = safefile.LockShared(ctx, ix.path+".lock"); err == nil {
			now, _ := os.Stat(ix.path)
			same := os.SameFile(before, now) && now.ModTime().Equal(before.ModTime())
			if same && checkVersion(ctx, index.Conn(ix)) == nil {
				return true
			}
		}
		_ = ix.Close()
		return false
	}
}

// share connects under the shared lock, which keeps the file from being replaced while in use.
func (ix *Index) share(ctx context.Context) error {
	err := ix.connect(ctx, safefile.LockShared)
	if err == nil {
		err = checkVersion(ctx, index.Conn(ix))
	}
	if err != nil {
		_ = ix.Close()
	}
	return err
}

// repair creates, migrates or replaces the file under the exclusive lock, then shares it again.
func (ix *Index) repair(ctx context.Context, replace bool) error {
	_ = ix.Close()
	err := ix.connect(ctx, safefile.Lock)
	if err == nil && !replace {
		// Another process may have done the work while this one waited.
		if err = checkVersion(ctx, index.Conn(ix)); errors.Is(err, errOutdated) {
			err = migrate(ctx, index.Conn(ix))
		}
	}
	if (err == nil && replace) || errors.Is(err, ErrDamaged) {
		err = ix.replaceFile(ctx)
	}
	if err == nil && ix.path == "" {
		return nil // a temporary database lives only as long as its connection
	}
	_ = ix.Close()
	if err != nil {
		return err
	}
	return ix.share(ctx)
}

func (ix *Index) connect(ctx context.Context, lock func(context.Context, string) (func(), error)) (err error) {
	if ix.path != "" {
		if ix.unlock, err = lock(ctx, ix.path+".lock"); err != nil {
			return err
		}
	}
	conn, err := openSQLite(ix.path)
	index.Attach(ix, conn, ix.park)
	return err
}

func (ix *Index) replaceFile(ctx context.Context) error {
	_ = index.Conn(ix).Close()
	if ix.path != "" {
		for _, suffix := range []string{"-journal", "-wal", "-shm", ""} {
			if err := os.Remove(ix.path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
	}
	conn, err := openSQLite(ix.path)
	index.Attach(ix, conn, ix.park)
	if err != nil {
		return err
	}
	return migrate(ctx, conn)
}
