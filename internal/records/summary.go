package records

import (
	"context"

	"fieldnotes/internal/format/note"
)

// Summary is what INDEX.md and the list of patches need of every note.
type Summary struct {
	Row note.Row
	// IsPatch says that its type is patch, and IsVerified that it names the version on which it was verified.
	IsPatch, IsVerified bool
}

// Summaries is Remember for all of a store's own notes, with the memo beside indexFile.
func Summaries(ctx context.Context, indexFile string, files []File) ([]*Summary, error) {
	summaries, _, err := Remember(ctx, MemoBeside(indexFile, SummariesMemo), files, func(f File, n *note.Note) Summary {
		return Summary{note.NewRow(n.Meta, f.Name()), n.Type == note.TypePatch, n.Get("verified_identity") != ""}
	})
	return summaries, err
}
