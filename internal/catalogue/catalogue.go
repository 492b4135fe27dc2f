// Package catalogue keeps INDEX.md, the table of a store's notes.
package catalogue

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// Writer writes to a store whose lock is held, as exporter.Files does.
type Writer interface {
	Update(name string, change func(old []byte) ([]byte, error)) error
	Sweep(name string)
}

// Refresh rewrites the table, keeping the text above it. The listing must have been made under the same lock.
// What cannot be read has no row; reindex and lint name it.
func Refresh(f Writer, own *records.Listing, indexFile string) error {
	if path := filepath.Join(own.Store, records.CatalogueFile); !safefile.Within(own.Store, path) {
		return fmt.Errorf("%s is a link that leaves the store, so it was left alone; "+
			"replace it with a plain file", path)
	}
	// Listing every note costs far more than this, so it is the time to tidy up.
	f.Sweep(".")
	f.Sweep(records.LocalFolder)
	if own.HasLeftovers {
		f.Sweep(records.NotesFolder)
	}
	files := own.Notes()
	summaries, err := facts.Summaries(context.Background(), indexFile, files)
	if err != nil {
		return err
	}
	rows := make([]note.Row, 0, len(files))
	for _, summary := range summaries {
		if summary != nil {
			rows = append(rows, summary.Row)
		}
	}
	differs := false
	err = f.Update(records.CatalogueFile, func(old []byte) ([]byte, error) {
		data := note.Catalogue(old, rows)
		differs = !bytes.Equal(old, data)
		return data, nil
	})
	if err != nil || !differs {
		return err
	}
	return mergeByUnion(f, own.Store)
}

// mergeByUnion tells git to keep the rows of both sides, unless the user has a rule for the file. The
// driver is built into git, so it needs no setting in any clone.
func mergeByUnion(f Writer, store string) error {
	const name = ".gitattributes"
	const rule = "# Two clones' rows are both kept, and the next write puts them in order.\n" +
		"/" + records.CatalogueFile + " merge=union\n"
	if info, err := os.Lstat(filepath.Join(store, name)); err == nil && !info.Mode().IsRegular() {
		return nil // git does not follow a link here either
	}
	return f.Update(name, func(old []byte) ([]byte, error) {
		if bytes.Contains(old, []byte(records.CatalogueFile)) {
			return old, nil
		}
		if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
			return slices.Concat(old, []byte("\n"+rule)), nil
		}
		return slices.Concat(old, []byte(rule)), nil
	})
}
