package failures

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/workspace"
)

// Recalls is how often, and when last, a failed command has brought a note back on this machine.
type Recalls struct {
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// AllRecalls returns them by the path of the note's file.
func AllRecalls(ws *workspace.Workspace) map[string]*Recalls {
	if ws.FailuresDir() == "" {
		return nil
	}
	return readJSON[map[string]*Recalls](filepath.Join(ws.FailuresDir(), recallsFile))
}

// Recalled counts a recall of the note at path, and marks the failure with that id, if any, as covered by it.
func Recalled(ctx context.Context, ws *workspace.Workspace, id, note, path string) error {
	if !Keeps(ws) {
		return nil
	}
	return write(ctx, ws, func(l *ledger) error {
		if r := l.record(id); r != nil {
			r.Cover(note)
		}
		all := map[string]*Recalls{}
		maps.Copy(all, AllRecalls(ws))
		maps.DeleteFunc(all, func(_ string, r *Recalls) bool { return r == nil || l.now.Sub(r.Last) > failed.LongLife })
		if all[path] == nil {
			all[path] = new(Recalls)
		}
		all[path].Count++
		all[path].Last = l.now
		return l.putJSON(filepath.Join(l.dir, recallsFile), all)
	})
}
