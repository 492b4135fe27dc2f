package exporter

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

const lockFile = records.LocalFolder + "/write.lock"

// Store is a store's folder, and whether it may be written. Its methods are all the ways to
// write a record. Their paths are absolute, since a journal, a plan or review notes may be kept
// outside the folder. The first write inside the folder creates the store.
type Store struct {
	Dir      string
	ReadOnly bool
	// IndexFile may name the store's index. A file beside it spares INDEX.md the reading of unchanged notes.
	// No write waits for it or fails by it.
	IndexFile string

	otherLocal *otherLocal
}

// otherLocal stands in for the entries of local/ that came with a clone: this machine's own go into dir.
type otherLocal struct {
	dir string
	// taken are the entries of local/ in lower case, with "" for the folder itself.
	taken []string
}

// Avoiding returns the store for one in which the named entries of local/ are not this machine's, or with "" the whole
// folder. They are never touched: what would lie at or below them lies in dir.
func (s Store) Avoiding(entries []string, dir string) Store {
	s.otherLocal = &otherLocal{dir: dir}
	for _, entry := range entries {
		s.otherLocal.taken = append(s.otherLocal.taken, strings.ToLower(entry))
	}
	return s
}

// Path returns the full path of a name within the store, which has forward slashes.
func (s Store) Path(name string) string {
	if s.otherLocal != nil {
		folder, rest, _ := strings.Cut(name, "/")
		entry, _, _ := strings.Cut(rest, "/")
		if folder == records.LocalFolder && (slices.Contains(s.otherLocal.taken, "") || slices.Contains(s.otherLocal.taken, entry)) {
			return filepath.Join(s.otherLocal.dir, filepath.FromSlash(rest))
		}
	}
	return filepath.Join(s.Dir, filepath.FromSlash(name))
}

// Writable returns the error with which a read-only store refuses every write, or else nil.
func (s Store) Writable() error {
	if s.ReadOnly {
		return fmt.Errorf("--read-only is set, so nothing was written to %s; drop the flag to write", s.Dir)
	}
	return nil
}

// Write is the function Write, unless the store is read-only.
func (s Store) Write(ctx context.Context, change func(*Files) error) error {
	if err := s.Writable(); err != nil {
		return err
	}
	lock := s.Path(lockFile)
	isFirst := !safefile.Exists(lock)
	if err := safefile.MakeDir(filepath.Dir(lock)); err != nil {
		return fault.Cannot("write to the store "+s.Dir, err, "check the path and its permissions")
	}
	unlock, err := safefile.Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer unlock()
	files := &Files{s}
	if isFirst {
		if err := files.keepLocalFromGit(); err != nil {
			return err
		}
	}
	return change(files)
}

// Replace makes a file hold data, whole or not at all. Nil data removes the file. It takes no
// lock, so it can be called from within Write or Append.
func (s Store) Replace(path string, data []byte) error {
	if err := s.Writable(); err != nil {
		return err
	}
	if data == nil {
		return safefile.Remove(path)
	}
	return safefile.Replace(path, data)
}

// Append adds to a log the line that next returns, if any, given the log so far. The log has a
// lock of its own, so an append does not wait for the store's other writers.
func (s Store) Append(ctx context.Context, path string, next func(log *io.SectionReader) ([]byte, error)) error {
	if err := s.prepare(ctx, path); err != nil {
		return err
	}
	return safefile.AppendLine(ctx, path, next)
}

// UpdateShared replaces a file that other programs write too by what change makes of it, holding
// the lock file path+".lock" as they do. On both sides of change, nil means that there is no file.
func (s Store) UpdateShared(ctx context.Context, path string, change func(old []byte) ([]byte, error)) error {
	if err := s.prepare(ctx, path); err != nil {
		return err
	}
	return safefile.UpdateShared(ctx, safefile.Real(path), change)
}

// Claim creates a private file that may be lost in a crash, without waiting for a lock or the
// disk. Of several calls for one path, only the first reports true.
func (s Store) Claim(ctx context.Context, path string, data []byte) (first bool, err error) {
	if err := s.prepare(ctx, path); err != nil {
		return false, err
	}
	return safefile.Claim(path, data, 0o777)
}

// Discard removes a file that Claim made, or an empty folder. Of several calls for one path, only
// the first reports true.
func (s Store) Discard(path string) (first bool) { return !s.ReadOnly && safefile.Unlink(path) == nil }

// Lock takes the lock file at path, for work that only one process should do and that holds up no writer.
func (s Store) Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := s.prepare(ctx, path); err != nil {
		return nil, err
	}
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return safefile.Lock(ctx, path)
}

// Sweep removes the temporary files that crashes left in a folder. The caller must be its only writer.
func (s Store) Sweep(dir string) {
	if !s.ReadOnly {
		safefile.Sweep(dir)
	}
}

func makeDir(dir string) error {
	if err := safefile.MakeDir(dir); err != nil {
		return fault.Cannot("create "+dir, err, "check the folder's permissions")
	}
	return nil
}

// prepare refuses a write under ReadOnly, and creates the store if path lies in it.
func (s Store) prepare(ctx context.Context, path string) error {
	if !safefile.Exists(s.Path(lockFile)) && safefile.Within(s.Dir, path) {
		return s.Write(ctx, func(*Files) error { return nil })
	}
	return s.Writable()
}
