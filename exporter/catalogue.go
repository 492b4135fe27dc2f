package exporter

import (
	"fmt"
	"path/filepath"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/shelf"
)

// Catalogue rewrites the table in INDEX.md from the note files, keeping the text above it.
func (f *Files) Catalogue() error {
	if path := filepath.Join(f.store, kind.CatalogueFile); !safefile.Within(f.store, path) {
		return fmt.Errorf("%s is a link that leaves the store, so it was left alone; replace it with a plain file", path)
	}
	// Reading every note costs far more than this, so it is the time to tidy up.
	for _, folder := range []string{".", kind.NotesFolder, kind.LocalFolder} {
		safefile.Sweep(filepath.Join(f.store, folder))
	}
	files, _ := shelf.Own(f.store) // what cannot be read has no row; reindex and lint name it
	rows, _, err := shelf.Map(files, func(file shelf.File, n *note.Note) (note.Row, bool) {
		return note.NewRow(n.Meta, file.Name()), true
	})
	if err != nil {
		return err
	}
	return f.Update(kind.CatalogueFile, func(old []byte) ([]byte, error) { return note.Catalogue(old, rows), nil })
}
