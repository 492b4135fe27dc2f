package journals

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Timeline is a stretch of one of the store's journals, newest first.
type Timeline struct {
	// Project is the journal's folder, and Projects are all of them, the last written first.
	Project  string
	Projects []string
	Records  []journal.Record
	// Older is the id of the record that comes next, if there is one.
	Older string
	Torn  int
}

// ReadTimeline returns up to limit records of a project's journal, going back from the record
// with the id from. By default it takes the journal last written, from its end. It creates nothing.
func ReadTimeline(
	ctx context.Context, ws *workspace.Workspace, project, from string, limit int,
) (t Timeline, err error) {
	if t.Projects, err = projects(ws); err != nil || (project == "" && len(t.Projects) == 0) {
		return t, err
	}
	if t.Project = project; project == "" {
		t.Project = t.Projects[0]
	} else if !slices.Contains(t.Projects, project) {
		return t, fault.NotFound("the store has no journal %q; pick one of those listed on the journal's page", plain.Shorten(project, 60))
	}
	path := filepath.Join(ws.Dir, records.JournalFolder, t.Project, journal.LogFile)
	err = safefile.ReadLog(ctx, path, func(log *io.SectionReader) error {
		return journal.Backward(log, func(line journal.Line) bool {
			switch {
			case line.Torn:
				t.Torn++
			case len(t.Records) == limit:
				t.Older = line.Record.ID
			case len(t.Records) > 0 || from == "" || line.Record.ID == from:
				t.Records = append(t.Records, line.Record)
			}
			return t.Older == "" && ctx.Err() == nil
		})
	})
	if err == nil && from != "" && len(t.Records) == 0 {
		err = fault.NotFound("the journal %s has no record %q; open it from its end", t.Project, plain.Shorten(from, 60))
	}
	return t, err
}

func projects(ws *workspace.Workspace) (names []string, err error) {
	if err := ws.Readable(); err != nil {
		return nil, err
	}
	all, problems := inStore(ws)
	if problems != nil {
		return nil, problems[0]
	}
	root, written := ws.Path(records.JournalFolder), map[string]time.Time{}
	for _, j := range all {
		if info, err := os.Stat(j.logPath()); err == nil && safefile.Within(root, j.logPath()) {
			names, written[filepath.Base(j.dir)] = append(names, filepath.Base(j.dir)), info.ModTime()
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return written[b].Compare(written[a]) })
	return names, nil
}
