package failures

import (
	"context"
	"path/filepath"
	"time"

	"fieldnotes/internal/workspace"
)

const bookmarksFile = ".learnt"

// Bookmark says how far a transcript has been learnt. It holds nothing of what was said there.
type Bookmark struct {
	// Size and Modified are the file's, when it was read.
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// Reader is the version of the code that read it.
	Reader int `json:"reader,omitempty"`
	// Since is the time before which its events were left out.
	Since time.Time `json:"since,omitzero"`
	// End is the offset behind the last record, and Seal a digest of the bytes before it.
	End  int64  `json:"end,omitempty"`
	Seal string `json:"seal,omitempty"`
	// Unanswered is how far before End the first call lies that has no result yet.
	Unanswered int64 `json:"unanswered,omitempty"`
	// Chat, Dir and Format are for a transcript that names them only once.
	Format string `json:"format,omitempty"`
	Chat   string `json:"chat,omitempty"`
	Dir    string `json:"dir,omitempty"`
	// Latest is the time of the last call, and Calls has the ids of those at that time. They are
	// for a transcript that repeats its calls.
	Latest time.Time `json:"latest,omitzero"`
	Calls  []string  `json:"calls,omitempty"`
}

// Bookmarks returns the bookmark of each transcript, by its path.
func Bookmarks(ws *workspace.Workspace) map[string]Bookmark {
	if marks := readJSON[map[string]Bookmark](filepath.Join(ws.FailuresDir(), bookmarksFile)); marks != nil {
		return marks
	}
	return map[string]Bookmark{}
}

// SaveBookmarks replaces them all. One that is lost costs only time, since nothing is counted twice.
func SaveBookmarks(ctx context.Context, ws *workspace.Workspace, marks map[string]Bookmark) error {
	return write(ctx, ws, func(l *ledger) error { return l.putJSON(filepath.Join(l.dir, bookmarksFile), marks) })
}
