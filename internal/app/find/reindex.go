package find

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"fieldnotes/db"
	"fieldnotes/exporter"
	"fieldnotes/importer"
	"fieldnotes/internal/index"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/scan"
	"fieldnotes/internal/store"
)

// Report counts files by what an import did with them.
type Report = importer.Report

// Reindex mirrors the files and mends INDEX.md. With full it trusts neither file times nor the index.
func Reindex(ctx context.Context, s *store.Store, full bool) (report Report, err error) {
	opts := mirrored(s)
	opts.Full = full
	err = withIndex(ctx, s, func(ix *db.Index) (err error) {
		if full {
			if err := ix.Check(ctx); err != nil {
				return err
			}
		}
		if report, err = importer.Sync(ctx, ix, opts); err != nil || !s.Exists() || s.Writable() != nil {
			return err
		}
		return mendCatalogue(ctx, s, ix, full)
	})
	return report, err
}

// mendCatalogue reads every note only if a note or INDEX.md has changed since it last did.
func mendCatalogue(ctx context.Context, s *store.Store, ix *db.Index, full bool) error {
	var totals index.Totals
	var known []byte
	err := index.Read(ctx, ix, func(tx index.Tx) error {
		var err1, err2 error
		totals, err1 = tx.Totals()
		known, err2 = tx.Meta(index.MetaCatalogue)
		return errors.Join(err1, err2)
	})
	state := func() []byte {
		file, _ := scan.Stat(filepath.Join(s.Dir, kind.CatalogueFile)) // a missing file has a stamp of its own
		return fmt.Appendf(nil, "%d %d", totals.Changes, file.Stamp)
	}
	if err != nil || (!full && bytes.Equal(known, state())) {
		return err
	}
	err = exporter.Write(ctx, s.Dir, func(files *exporter.Files) error {
		defer func() { known = state() }()
		return files.Catalogue()
	})
	if err != nil {
		s.Warnf("INDEX.md was not refreshed: %v", err)
		return nil
	}
	return index.Write(ctx, ix, func(tx index.Tx) error { return tx.SetMeta(index.MetaCatalogue, known) })
}
