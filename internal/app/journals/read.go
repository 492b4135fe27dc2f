package journals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// open returns the session, and creates nothing. A journal without a meta file has the zero Session.
func (j Journal) open() (journal.Session, error) {
	if err := j.ws.Readable(); err != nil && j.inStore {
		return journal.Session{}, err
	}
	session, err := j.session()
	if errors.Is(err, fs.ErrNotExist) {
		return session, nil
	}
	return session, err
}

func (j Journal) exists() bool { return safefile.Exists(j.logPath()) || safefile.Exists(j.metaPath()) }

func (j Journal) absent() error {
	next := cmp.Or(j.strayHint(), "check the folder, or start one with `fieldnotes journal init`")
	return fault.NotFound("there is no journal in %s; %s", j.dir, next)
}

// openOrWarn is open for a reader to whom a journal that is not there is an empty one.
func (j Journal) openOrWarn() (journal.Session, error) {
	session, err := j.open()
	if err == nil && !j.exists() {
		j.ws.Warnf("%v", j.absent())
	}
	return session, err
}

func (j Journal) eachLine(ctx context.Context, visit func(journal.Line)) error {
	return safefile.ReadLog(ctx, j.logPath(), func(log *io.SectionReader) error {
		return journal.Forward(log, visit)
	})
}

// eachRecord visits the whole records, and warns of the damage that it returns.
func (j Journal) eachRecord(ctx context.Context, visit func(journal.Line)) (damage Damage, err error) {
	previous, tornSince := 0, 0
	err = j.eachLine(ctx, func(line journal.Line) {
		if line.Torn {
			damage.Torn, tornSince = damage.Torn+1, tornSince+1
			return
		}
		damage.note(line.Record.ID, line.Flaws(previous, tornSince))
		previous, tornSince = line.Record.Seq, 0
		visit(line)
	})
	damage.finish()
	j.warnOf(damage)
	return damage, err
}

// Recent returns up to limit of the working project's last records, from every clone of the
// store, oldest first. It reads only the ends of the logs and creates nothing. The error names
// the records there that are changed or missing.
func Recent(ctx context.Context, ws *workspace.Workspace, limit int) (records []journal.Record, err error) {
	own, err := At(ws, "")
	if err != nil {
		return nil, err
	}
	for _, j := range own.withClones() {
		end, unread := j.last(ctx, limit)
		for i, r := range end.Records {
			records = append(records, r.Record)
			// The repeats that a merge leaves are there for good, and lose nothing.
			if i > 0 && r.Record.Seq <= end.Records[i-1].Record.Seq && !r.IsChanged() {
				end.Records[i].Flaws = nil
			}
		}
		if damage := damageIn(end); damage.Flawed > 0 {
			unread = errors.Join(unread, fmt.Errorf("the journal %s: %s", filepath.Base(j.dir), damage.Warning))
		}
		err = errors.Join(err, unread)
	}
	slices.SortStableFunc(records, func(a, b journal.Record) int { return cmp.Compare(a.Time, b.Time) })
	return records[max(0, len(records)-limit):], err
}

// Tailed is the end of a log, each record as stored.
type Tailed struct {
	Count   int               `json:"count"`
	Path    string            `json:"path"`
	Records []json.RawMessage `json:"records"`
	Damage
}

// Tail returns the last records, oldest first.
func (j Journal) Tail(ctx context.Context, limit int) (Tailed, error) {
	if limit < 0 {
		return Tailed{}, fmt.Errorf("the limit is %d; give 0 or more", limit)
	}
	if _, err := j.openOrWarn(); err != nil {
		return Tailed{}, err
	}
	end, err := j.last(ctx, limit)
	tailed := Tailed{len(end.Records), j.logPath(), make([]json.RawMessage, len(end.Records)), damageIn(end)}
	j.warnOf(tailed.Damage)
	for i, line := range end.Records {
		tailed.Records[i] = line.Raw
	}
	return tailed, err
}

// Summary counts a log's records. The last note's id and type are null if there is none.
type Summary struct {
	Started
	Total      int            `json:"total"`
	ByType     map[string]int `json:"by_type"`
	LastNoteID *string        `json:"last_note_id"`
	LastType   *string        `json:"last_type"`
	Damage
}

// Summarise reads the whole log.
func (j Journal) Summarise(ctx context.Context) (Summary, error) {
	session, err := j.openOrWarn()
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{ByType: map[string]int{}}
	for _, name := range journal.Types {
		summary.ByType[name] = 0
	}
	var last journal.Record
	summary.Damage, err = j.eachRecord(ctx, func(line journal.Line) {
		last = line.Record
		summary.Total++
		summary.ByType[last.Type]++
	})
	summary.Started = Started{cmp.Or(session.ID, last.SessionID), j.logPath()}
	if summary.Total > 0 {
		summary.LastNoteID, summary.LastType = &last.ID, &last.Type
	}
	return summary, err
}

// Exported says where an export went.
type Exported struct {
	RecordCount int    `json:"record_count"`
	Path        string `json:"path"`
	Damage
}

// Export writes the session and its records to output, or beside the log if output is empty.
func (j Journal) Export(ctx context.Context, output string) (Exported, error) {
	path := cmp.Or(j.ws.Abs(output), filepath.Join(j.dir, journal.ExportFile))
	if name := filepath.Base(safefile.Real(path)); name == journal.LogFile || name == journal.MetaFile {
		return Exported{}, fmt.Errorf("%s is a journal's own file, which an export must not replace; name another", path)
	}
	// --read-only protects the store and the journal, not a file that the user names elsewhere.
	destination := j.ws.Store
	destination.ReadOnly = j.ws.ReadOnly && (safefile.Within(j.ws.Dir, path) || safefile.Within(j.dir, path))
	if err := destination.Writable(); err != nil {
		return Exported{}, err
	}
	session, err := j.open()
	if err == nil && session.ID == "" && !j.ws.ReadOnly { // an export holds the meta file
		if _, err = j.Init(ctx); err == nil {
			session, err = j.open()
		}
	}
	if err != nil {
		return Exported{}, err
	}
	if session.ID == "" {
		return Exported{}, fault.NotFound("%s is missing; make it again with `fieldnotes journal init`", j.metaPath())
	}
	var records []json.RawMessage
	damage, err := j.eachRecord(ctx, func(line journal.Line) { records = append(records, line.Raw) })
	if err != nil {
		return Exported{}, err
	}
	data, err := journal.Export(session, records, j.ws.Now())
	if err != nil {
		return Exported{}, err
	}
	return Exported{len(records), path, damage}, destination.Replace(path, data)
}
