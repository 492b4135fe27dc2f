package exporter

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// Catalogue rewrites the table in INDEX.md from the note files, keeping the text above it.
func (f *Files) Catalogue() error {
	if path := filepath.Join(f.store, records.CatalogueFile); !safefile.Within(f.store, path) {
		return fmt.Errorf("%s is a link that leaves the store, so it was left alone; replace it with a plain file", path)
	}
	// Listing every note costs far more than this, so it is the time to tidy up.
	for _, folder := range []string{".", records.NotesFolder, records.LocalFolder} {
		safefile.Sweep(filepath.Join(f.store, folder))
	}
	files, _ := records.Stamped(f.store, records.IsNote) // what cannot be read has no row; reindex and lint name it
	summaries, err := records.Summaries(context.Background(), f.indexFile, files)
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
	return f.mergeCatalogueByUnion()
}

// mergeCatalogueByUnion tells git to keep the rows of both sides, unless the user has a rule for the file. The
// driver is built into git, so it needs no setting in any clone.
func (f *Files) mergeCatalogueByUnion() error {
	const name = ".gitattributes"
	const rule = "# Two clones' rows are both kept, and the next write puts them in order.\n" +
		"/" + records.CatalogueFile + " merge=union\n"
	if info, err := os.Lstat(filepath.Join(f.store, name)); err == nil && !info.Mode().IsRegular() {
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
