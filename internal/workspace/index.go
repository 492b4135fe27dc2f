// Package find holds the operations that need the index. No other operation opens SQLite, so
// a broken index cannot block a write.
package find

import (
	"context"
	"errors"
	"fmt"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/reviewfiles"
	"fieldnotes/internal/store"
)

// withIndex runs use on the store's index, again on a rebuilt one if that is damaged, and on a
// temporary one if it cannot be used at all. An index that is new to use is empty.
func withIndex(ctx context.Context, s *store.Store, use func(*db.Index) error) error {
	if err := s.Readable(); err != nil {
		return err
	}
	if !s.Exists() && len(s.Settings.Include) == 0 {
		return attempt(ctx, s, "", use) // nothing to keep
	}
	err := errors.New("there is no cache folder for the index")
	if path := s.IndexFile(); path != "" {
		err = attempt(ctx, s, path, use)
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, fault.ErrBug) {
		return err
	}
	s.Warnf("%v; answering from a temporary index, which is slower. FIELDNOTES_INDEX can name another place", err)
	return attempt(ctx, s, "", use)
}

func attempt(ctx context.Context, s *store.Store, path string, use func(*db.Index) error) error {
	ix, err := db.Open(ctx, path)
	if err != nil {
		return err
	}
	defer ix.Close()
	if err = use(ix); errors.Is(err, db.ErrDamaged) {
		s.Warnf("the index %s was damaged; rebuilding it from the files", path)
		if err := ix.Reset(ctx); err != nil {
			return err
		}
		err = use(ix)
	}
	if err != nil && path != "" {
		return fmt.Errorf("cannot use the index %s: %w", path, err)
	}
	return err
}

func mirrored(s *store.Store) importer.Options {
	reviews := reviewfiles.RootsOf(s)
	return importer.Options{
		Store: s.Dir, Include: s.Settings.Include, Plans: s.Settings.CanvasFolder,
		Sites: reviews.Sites, Reports: reviews.Reports, Progress: s.Progress,
	}
}
