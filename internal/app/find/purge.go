package find

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Purge empties each of the user's indexes that mirrors dir, because deleted rows leave their text in
// the file. The next search there builds the index again.
func Purge(ctx context.Context, ws *workspace.Workspace, dir string) (err error) {
	if ws.IndexFile == "" {
		return nil
	}
	cache := filepath.Dir(ws.IndexFile)
	names, _ := records.Entries(cache) // there may be no cache yet
	isIndex := func(name string) bool { return filepath.Ext(name) == ".db" || name == filepath.Base(ws.IndexFile) }
	for _, name := range names {
		// Version 2 left these beside an index, and one may have a removed note that was made of what dir held.
		if isIndex(records.Stem(name)) && slices.Contains([]string{".summaries", ".links", ".lint"}, filepath.Ext(name)) {
			os.Remove(filepath.Join(cache, name))
		}
		if path := filepath.Join(cache, name); isIndex(name) && index.PeekMirrors(path, dir) {
			if failure := empty(ctx, path); failure != nil {
				err = errors.Join(err, fmt.Errorf("the index %s still holds it: %w; delete that file", path, failure))
			}
		}
	}
	return err
}

func empty(ctx context.Context, path string) error {
	ix, err := db.Open(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(ix.Reset(ctx), ix.Close())
}
