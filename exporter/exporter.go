// Package exporter is the way from a program to a store's files: locked, atomic writes, the
// INDEX.md catalogue, and dumps. It never writes the index, or needs one.
package exporter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"fieldnotes/internal/catalogue"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

const ignored = "# This machine's own files.\nlocal/\nstate.json\nplan-canvas/\n" +
	"# What a crash may leave.\n" + safefile.TempPattern + "\nnotes.json.lock\n"

// Files writes to one store while its lock is held. Names are relative to the store, with
// forward slashes. Each write is on disk, whole or not at all, when it returns.
type Files struct{ store Store }

// Write runs change as the store's only writer, creating the store if need be. It waits for
// other writers for at most 30 seconds.
func Write(ctx context.Context, store string, change func(*Files) error) error {
	return Store{Dir: store}.Write(ctx, change)
}

func (f *Files) keepLocalFromGit() error {
	err := f.Create(".gitignore", []byte(ignored))
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if own, _ := safefile.Read(f.store.Path(".gitignore")); bytes.Contains(own, []byte("local/")) {
		return nil
	}
	return f.Update(records.LocalFolder+"/.gitignore", func([]byte) ([]byte, error) { return []byte("*\n"), nil })
}

// Create writes a new file. It never overwrites: if the name is taken, the error matches fs.ErrExist.
func (f *Files) Create(name string, data []byte) error { return f.CreateWithMode(name, data, 0) }

// CreateWithMode is Create with exactly these permissions, or with the usual ones for 0.
func (f *Files) CreateWithMode(name string, data []byte, mode fs.FileMode) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	if int64(len(data)) > sizeLimit(name) {
		return fmt.Errorf("%s would be %w", path, safefile.ErrTooLarge)
	}
	return safefile.CreateWithMode(path, data, mode)
}

// Update replaces a file by what change makes of its content, which is nil if there is no such
// file yet. Content that comes back the same is not written.
func (f *Files) Update(name string, change func(old []byte) ([]byte, error)) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	return safefile.Update(path, sizeLimit(name), func(old []byte) ([]byte, error) {
		data, err := change(old)
		if data == nil {
			data = []byte{} // only Remove removes
		}
		return data, err
	})
}

// Catalogue rewrites the table in INDEX.md from the note files, keeping the text above it.
func (f *Files) Catalogue() error {
	return catalogue.Refresh(f, records.ListOwn(f.store.Dir), f.store.IndexFile)
}

// Remove deletes a file, if it is there.
func (f *Files) Remove(name string) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	return safefile.Remove(path)
}

// MakeDir creates a folder, if it is not there.
func (f *Files) MakeDir(name string) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	return makeDir(path)
}

// Sweep removes the temporary files that crashes left in a folder. The store itself is ".".
func (f *Files) Sweep(name string) {
	if path, err := f.path(name); err == nil {
		f.store.Sweep(path)
	}
}

func (f *Files) path(name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("%q is not a path inside the store", name)
	}
	return f.store.Path(name), nil
}

func sizeLimit(name string) int64 {
	if name == records.CatalogueFile {
		return 1 << 32
	}
	return safefile.MaxSize
}
