package app

import (
	"context"
	"path/filepath"
	"slices"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// duplicatesOf returns the older notes that quote a new note's failure, each with the command that merges the two.
// They are those that lint would name, and those that a search for the failure is sure of.
func duplicatesOf(ctx context.Context, ws *workspace.Workspace, created notes.Created) []notes.Duplicates {
	const mostHits, most = 10, 3
	found := []notes.Duplicates{}
	own := quotationAt(created.File)
	if own.Signature == "" {
		return found
	}
	request := find.Request{Query: own.Text, Limit: mostHits, NoRefresh: true}
	request.Kind = records.Note
	answer, _ := find.Search(ctx, ws, request) // the search for similar notes has reported any failure
	newRef := notes.Ref(ws, created.Store, created.ID)
	for i, hit := range answer.Hits {
		_, isWritable := safefile.Below(ws.Stores().Holder(hit.Store).Path(records.NotesFolder), hit.Path)
		twoPatches := hit.Type == note.TypePatch && created.Type == note.TypePatch
		if hit.Path == created.File || !isWritable || twoPatches || note.Retired(hit.Status) || len(found) == most {
			continue
		}
		isSure := answer.Confident && (i == 0 || slices.Contains(answer.Also, hit.ID))
		if !isSure && quotationAt(hit.Path).Signature != own.Signature {
			continue
		}
		ids := []string{notes.Ref(ws, hit.Store, hit.ID), newRef}
		if created.Store == records.UserStore && hit.Store != created.Store {
			continue // a merge would take the team's note away, or publish the user's
		}
		if !slices.ContainsFunc(found, func(d notes.Duplicates) bool { return d.IDs[0] == ids[0] }) {
			found = append(found, notes.NewDuplicates(ws, ids...))
		}
	}
	return found
}

func quotationAt(path string) notes.Quotation {
	n, err := noteAt(path)
	if err != nil {
		return notes.Quotation{}
	}
	return notes.QuotationOf(n)
}

func noteAt(path string) (*note.Note, error) {
	return records.File{Root: &records.Root{Dir: filepath.Dir(path)}, Rel: filepath.Base(path)}.Read()
}
