package exporter

import (
	"context"
	"fmt"
	"path/filepath"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/index"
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
	memory, rows := index.PeekNotes(f.indexFile), make([]note.Row, 0, len(files))
	var changed []records.File
	for _, file := range files {
		if k := memory.Of(file.Path(), file.Stamp); k != nil {
			meta := note.Meta{
				ID: file.ID(), Title: k.Title, Type: k.Type, Area: k.Area,
				Status: k.Status, Date: k.Date, Summary: k.Summary,
			}
			rows = append(rows, note.NewRow(meta, file.Name()))
		} else {
			changed = append(changed, file)
		}
	}
	read, _, err := records.Map(context.Background(), changed, func(file records.File, n *note.Note) (note.Row, bool) {
		return note.NewRow(n.Meta, file.Name()), true
	})
	if err != nil {
		return err
	}
	rows = append(rows, read...)
	return f.Update(records.CatalogueFile, func(old []byte) ([]byte, error) { return note.Catalogue(old, rows), nil })
}
