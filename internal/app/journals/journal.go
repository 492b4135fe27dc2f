// Package journals holds the operations on decision logs.
package journals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/google/uuid"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Journal is one journal's folder, which need not exist yet.
type Journal struct {
	ws      *workspace.Workspace
	dir     string
	inStore bool
	// project is known only of the working project's journal.
	project project
}

// At returns the journal in dir, or, if dir is empty, the working project's journal in the store.
func At(ws *workspace.Workspace, dir string) (Journal, error) {
	if dir != "" {
		return Journal{ws: ws, dir: ws.Abs(dir)}, nil
	}
	p, err := workingProject(ws)
	return Journal{ws, journalDir(ws, p.name), true, p}, err
}

// inStore returns the store's journals, or the problem that hides them.
func inStore(ws *workspace.Workspace) (all []Journal, problems []fault.Problem) {
	names, problems := records.Entries(ws.Path(records.JournalFolder))
	for _, name := range names {
		if dir := filepath.Join(ws.Path(records.JournalFolder), name); safefile.IsDir(dir) {
			all = append(all, Journal{ws: ws, dir: dir, inStore: true})
		}
	}
	return all, problems
}

func (j Journal) logPath() string  { return filepath.Join(j.dir, journal.LogFile) }
func (j Journal) metaPath() string { return filepath.Join(j.dir, journal.MetaFile) }

// Started names a journal's session and its log.
type Started struct {
	SessionID string `json:"session_id"`
	Path      string `json:"path"`
}

// Init creates whichever of the journal's files are missing.
func (j Journal) Init(ctx context.Context) (Started, error) {
	started := Started{Path: j.logPath()}
	err := j.write(ctx, func(session journal.Session, _ journal.Record) []byte {
		started.SessionID = session.ID
		return nil
	})
	return started, err
}

// Receipt says where a record went.
type Receipt struct {
	NoteID string `json:"note_id"`
	Seq    int    `json:"seq"`
	Path   string `json:"path"`
	// Warning says that a secret was masked.
	Warning string `json:"warning,omitempty"`
}

// Append adds a record with its secrets masked, which is on disk when it returns.
func (j Journal) Append(ctx context.Context, entry journal.Entry) (Receipt, error) {
	entry, err := entry.Checked()
	if err != nil {
		return Receipt{}, err
	}
	receipt := Receipt{Path: j.logPath(), Warning: j.ws.Secrets().MaskAll(&entry.Text, &entry.Effect)}
	err = j.write(ctx, func(session journal.Session, last journal.Record) []byte {
		record, line := journal.NewRecord(entry, session.ID, last.Seq+1, j.ws.Now())
		receipt.NoteID, receipt.Seq = record.ID, record.Seq
		return line
	})
	return receipt, err
}

// write starts the session if need be and appends next's line, if any, as the log's only writer.
func (j Journal) write(ctx context.Context, next func(session journal.Session, last journal.Record) []byte) error {
	if j.inStore {
		if err := keepCloneID(ctx, j.ws); err != nil {
			return err
		}
		if err := j.project.keepLocation(ctx, j.ws); err != nil {
			return err
		}
	}
	return j.ws.Append(ctx, j.logPath(), func(log *io.SectionReader) ([]byte, error) {
		last, err := journal.Last(log)
		if err != nil {
			return nil, fault.Unreadable(j.logPath(), err)
		}
		session, err := j.session()
		if errors.Is(err, fs.ErrNotExist) {
			session = journal.NewSession(cmp.Or(last.SessionID, uuid.NewString()), j.logPath(), j.ws.Now())
			err = j.ws.Replace(j.metaPath(), session.Raw)
		}
		if err != nil {
			return nil, err
		}
		return next(session, last), nil
	})
}

// session reads the meta file. If there is none, the error matches fs.ErrNotExist.
func (j Journal) session() (journal.Session, error) {
	data, err := safefile.Read(j.metaPath())
	if errors.Is(err, fs.ErrNotExist) {
		return journal.Session{}, err
	}
	if err != nil {
		return journal.Session{}, fault.Unreadable(j.metaPath(), err)
	}
	session, err := journal.ParseSession(data)
	if err != nil {
		return session, fault.Problem{Path: j.metaPath(), Message: fmt.Sprintf("%v; mend the file, or delete it to have it made again from the log", err)}
	}
	return session, nil
}
