package failures

import (
	"context"
	"path/filepath"
	"slices"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Repoint makes the failures that name a note name its heir, and hands over its count of recalls.
// If the heir's Root is nil, the note is gone, and they are without one again.
func Repoint(ctx context.Context, ws *workspace.Workspace, old, heir records.File) error {
	if !safefile.IsDir(ws.FailuresDir()) {
		return nil
	}
	var heirID string
	if heir.Root != nil {
		heirID = heir.ID()
	}
	naming, err := thoseNaming(ws, old)
	if err != nil || len(naming) == 0 && AllRecalls(ws)[old.Path()] == nil {
		return err
	}
	return write(ctx, ws, func(l *ledger) error {
		for _, id := range naming {
			r := l.record(id)
			if r != nil && r.MadeNote == old.ID() {
				r.MadeNote = heirID
			}
			if r != nil && r.Note == old.ID() {
				r.Cover(heirID)
			}
		}
		if recalls := l.allRecalls()[old.Path()]; recalls != nil && heir.Root != nil {
			l.recallsOf(heir.Path()).add(recalls)
		}
		delete(l.recalls, old.Path())
		return nil
	})
}

// thoseNaming leaves out the failures of other projects, which may have a note with the same id.
func thoseNaming(ws *workspace.Workspace, note records.File) (naming []string, err error) {
	all, err := ids(ws)
	servesEveryProject := safefile.Within(ws.Stores().Holder(note.Root.Store()).Dir, ws.FailuresDir())
	project, projects := projectOf(filepath.Dir(ws.Dir)), projectCache{}
	isHere := func(s failed.Sighting) bool {
		return safefile.Within(project, s.Folder) || projects.of(s.Folder) == projects.of(ws.WorkDir)
	}
	for _, id := range all {
		r, unread := readRecord(ws.FailuresDir(), id)
		if unread != nil { // `failures list` tells of it
			continue
		}
		isCovered := r.Note == note.ID() && (servesEveryProject || slices.ContainsFunc(r.Sightings, isHere))
		if isCovered || r.MadeNote == note.ID() {
			naming = append(naming, id)
		}
	}
	return naming, err
}
