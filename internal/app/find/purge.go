package find

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Purge empties each index that has mirrored the failures in dir, because deleted rows leave their text in
// the file. The next search there builds the index again.
func Purge(ctx context.Context, ws *workspace.Workspace, dir string) (err error) {
	paths := slices.Concat(ws.Stores().FailureMirrors(), earlierMirrors(ws.IndexFile, dir))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if failure := empty(ctx, path); failure != nil {
			err = errors.Join(err, fmt.Errorf("the index %s still holds it: %w; delete that file", path, failure))
		}
	}
	return err
}

// earlierMirrors looks beside an index for those of version 2, which kept no list of them. It removes the memos of
// that version too, since one may have a removed note that was made of what dir held.
func earlierMirrors(indexFile, dir string) (paths []string) {
	if indexFile == "" {
		return nil
	}
	cache := filepath.Dir(indexFile)
	names, _ := records.Entries(cache) // there may be no cache yet
	isIndex := func(name string) bool { return filepath.Ext(name) == ".db" || name == filepath.Base(indexFile) }
	for _, name := range names {
		path := filepath.Join(cache, name)
		if isIndex(records.Stem(name)) && slices.Contains([]string{".summaries", ".links", ".lint"}, filepath.Ext(name)) {
			_ = safefile.Unlink(path)
		}
		if isIndex(name) && index.PeekMirrors(path, dir) {
			paths = append(paths, path)
		}
	}
	return paths
}

func empty(ctx context.Context, path string) error {
	ix, err := db.Open(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(ix.Reset(ctx), ix.Close())
}
