package workspace

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"fieldnotes/db"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
	"fieldnotes/internal/sys/safefile"
)

// idleIndex holds the open index between two uses. A request that finds it taken opens the file
// for itself, so that concurrent requests are to each other what two processes are.
type idleIndex = atomic.Pointer[parkedIndex]

type parkedIndex struct {
	*db.Index
	resume index.Resume
}

// UseIndex runs an operation on the store's index, again on a rebuilt one if that is damaged, and on a
// temporary one if it cannot be used at all. An index that is new to the operation is empty.
func (ws *Workspace) UseIndex(ctx context.Context, operation func(*db.Index) error) error {
	if err := ws.Readable(); err != nil {
		return err
	}
	if ws.Exists() || len(ws.Settings.Include) > 0 { // or else there is nothing to keep
		err := ws.useIndexFile(ctx, operation)
		if err == nil || ctx.Err() != nil || errors.Is(err, fault.ErrBug) {
			return err
		}
		ws.Warnf("%v; answering from a temporary index, which is slower. FIELDNOTES_INDEX can name another place", err)
	}
	temporary, err := db.Open(ctx, "")
	if err != nil {
		return err
	}
	defer temporary.Close()
	// Nothing but our own statements has ever touched this one.
	if err = operation(temporary); errors.Is(err, db.ErrDamaged) {
		return fault.Bug(err)
	}
	return err
}

func (ws *Workspace) useIndexFile(ctx context.Context, use func(*db.Index) error) error {
	path := ws.IndexFile
	if path == "" {
		return errors.New("there is no cache folder for the index")
	}
	ws.noteMirror(path)
	ix, err := ws.takeIndex(ctx, path)
	if err != nil {
		return err
	}
	sound := false
	defer func() { ws.returnIndex(ix, sound) }()
	if err = use(ix); errors.Is(err, db.ErrDamaged) {
		ws.Warnf("the index %s was damaged; rebuilding it from the files", path)
		if err := ix.Reset(ctx); err != nil {
			return err
		}
		err = use(ix)
	}
	sound = err == nil
	if !sound {
		return fmt.Errorf("cannot use the index %s: %w", path, err)
	}
	return nil
}

func (ws *Workspace) takeIndex(ctx context.Context, path string) (*db.Index, error) {
	if parked := ws.idle.Swap(nil); parked != nil {
		if parked.Path() == safefile.Real(path) && parked.resume(ctx) {
			return parked.Index, nil
		}
		_ = parked.Close()
	}
	return db.Open(ctx, path)
}

// returnIndex keeps a sound index for the next use, unless another is kept already.
func (ws *Workspace) returnIndex(ix *db.Index, sound bool) {
	if !sound || !ws.idle.CompareAndSwap(nil, &parkedIndex{ix, index.Park(ix)}) {
		_ = ix.Close()
	}
}
