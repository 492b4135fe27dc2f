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
	// Older and Newer are where the stretches on each side start, if there are any.
	Older, Newer Position
	TornAtEnd    journal.TornLines
}

// Position names a record. After a merge two may have one id, and the line tells them apart.
type Position struct {
	ID string
	// Line is 0 if it is not known.
	Line int
}

func positionOf(line journal.Line) Position { return Position{line.Record.ID, line.Number} }

// stretch starts as near to the position as it can, since mending a log moves its lines and may take a record out.
func (p Position) stretch(log *io.SectionReader, limit int) (s journal.Stretch, err error) {
	hasID := func(line journal.Line) bool { return p.ID == "" || line.Record.ID == p.ID }
	isNoLater := func(line journal.Line) bool { return line.Number <= p.Line }
	tries := []func(journal.Line) bool{hasID}
	if p.Line > 0 {
		both := func(line journal.Line) bool { return hasID(line) && isNoLater(line) }
		tries = []func(journal.Line) bool{both, hasID, isNoLater}
	}
	for _, starts := range tries {
		s, err = journal.ReadStretch(log, limit, starts)
		if err != nil || len(s.Records) > 0 {
			break
		}
	}
	return s, err
}

// ReadTimeline returns up to limit records of a project's journal, going back from the record
// at from. By default it takes the journal last written, from its end. It creates nothing.
func ReadTimeline(
	ctx context.Context, ws *workspace.Workspace, project string, from Position, limit int,
) (t Timeline, err error) {
	t.Projects, err = projects(ws)
	if err != nil || (project == "" && len(t.Projects) == 0) {
		return t, err
	}
	t.Project = project
	if project == "" {
		t.Project = t.Projects[0]
	} else if !slices.Contains(t.Projects, project) {
		return t, fault.NotFound("the store has no journal %q; pick one of those listed on the journal's page", plain.Shorten(project, 60))
	}
	path := filepath.Join(ws.Dir, records.JournalFolder, t.Project, journal.LogFile)
	err = safefile.ReadLog(ctx, path, func(log *io.SectionReader) error {
		stretch, err := from.stretch(log, limit)
		for _, r := range stretch.Records {
			t.Records = append(t.Records, logged(r))
		}
		t.Older, t.Newer, t.TornAtEnd = positionOf(stretch.Older), positionOf(stretch.Newer), stretch.TornAtEnd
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
