package facts

import (
	"context"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
)

// Summary is what INDEX.md and the list of patches need of every note.
type Summary struct {
	Row note.Row
	// IsPatch says that its type is patch, and IsVerified that it names the version on which it was verified.
	IsPatch, IsVerified bool
}

func summarise(f records.File, n *note.Note) Summary {
	return Summary{note.NewRow(n.Meta, f.Name()), n.Type == note.TypePatch, n.Get("verified_identity") != ""}
}

// Summaries returns the summary of each of a store's own notes, as Subject.Of does.
func Summaries(ctx context.Context, indexFile string, files []records.File) ([]*Summary, error) {
	summaries, _, err := Subject[Summary]{Name: "summaries", Derive: summarise}.Of(ctx, indexFile, files)
	return summaries, err
}
