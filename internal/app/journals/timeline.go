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
	Records  []Logged
	// Older is the record that comes next, if there is one.
	Older Position
	Torn  int
}

// Position names a record. After a merge two may have one id, and the line tells them apart.
type Position struct {
	ID string
	// Line is 0 if it is not known.
	Line int
}

// ReadTimeline returns up to limit records of a project's journal, going back from the record
// at from. By default it takes the journal last written, from its end. It creates nothing.
func ReadTimeline(
	ctx context.Context, ws *workspace.Workspace, project string, from Position, limit int,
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
	starts := func(line journal.Line) bool {
		return from.ID == "" || (line.Record.ID == from.ID && (from.Line == 0 || line.Number == from.Line))
	}
	err = safefile.ReadLog(ctx, path, func(log *io.SectionReader) error {
		stretch, next, torn, err := journal.Stretch(log, limit, starts)
		for _, r := range stretch {
			t.Records = append(t.Records, Logged{r.Record, r.Flaws})
		}
		t.Older, t.Torn = Position{next.Record.ID, next.Number}, torn
		return err
	})
	if err == nil && from.ID != "" && len(t.Records) == 0 {
		const format = "the journal %s has no record %q there; open it from its end"
		err = fault.NotFound(format, t.Project, plain.Shorten(from.ID, 60))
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
