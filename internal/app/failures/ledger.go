package failures

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// The names beside the records.
const (
	chatsFolder     = ".chats"
	recurringFolder = ".recurring"
	forgottenFile   = ".forgotten"
	recallsFile     = ".recalls"
	noticeFile      = ".noticed"
	sweptFile       = ".swept"
)

// ledger is the folder of failures while its lock is held. It reads each file once, and writes at the end.
type ledger struct {
	dir     string
	now     time.Time
	put     exporter.Put
	records map[string]*failed.Record
	trails  map[string]*trail
	// snapshots has the new one of a terminal's work tree, by its trail's name.
	snapshots map[string][]byte
	projects  projectCache
	// tidy removes what killed writers have left in a folder.
	tidy func(dir string)
	// forgotten holds when each failure was forgotten. It is nil until it is needed.
	forgotten map[string]time.Time
	// recalls is nil until it is needed.
	recalls map[string]*Recalls
	// grown says that a record was added.
	grown bool
}

// write runs change on the ledger and saves every record and trail that it asked for.
func write(ctx context.Context, ws *workspace.Workspace, change func(*ledger) error) error {
	keeper, err := ws.Stores().Keeper()
	if err != nil {
		return err
	}
	if err := keeper.Readable(); err != nil {
		return err
	}
	return keeper.WritePrivate(ctx, ws.FailuresDir(), func(put exporter.Put) error {
		l := &ledger{
			dir: ws.FailuresDir(), now: ws.Now(), put: put,
			records: map[string]*failed.Record{}, trails: map[string]*trail{},
			snapshots: map[string][]byte{}, projects: projectCache{}, tidy: keeper.Sweep,
		}
		if err := change(l); err != nil {
			return err
		}
		return l.save()
	})
}

func recordPath(dir, id string) string  { return filepath.Join(dir, id+failed.Suffix) }
func trailPath(dir, name string) string { return filepath.Join(dir, chatsFolder, name) }

func readRecord(dir, id string) (*failed.Record, error) {
	data, err := safefile.Read(recordPath(dir, id))
	if err != nil {
		return nil, err
	}
	return failed.Parse(id, data)
}

// readJSON gives the zero value for a file that is missing or damaged: these files only help, and are written anew.
func readJSON[T any](path string) (value T) {
	if data, err := safefile.Read(path); err != nil || json.Unmarshal(data, &value) != nil {
		return *new(T)
	}
	return value
}

func (l *ledger) putJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return l.put(path, data, time.Time{})
}

// record returns nil if there is no such record that can be read.
func (l *ledger) record(id string) *failed.Record {
	if _, valid := failed.IDOf(id + failed.Suffix); valid && l.records[id] == nil {
		if r, err := readRecord(l.dir, id); err == nil && !r.Expired(l.now) {
			l.records[id] = r
		}
	}
	return l.records[id]
}

// recordOrNew replaces a damaged record, but returns nil for that of a later release.
func (l *ledger) recordOrNew(id string) *failed.Record {
	if l.record(id) == nil {
		if _, err := readRecord(l.dir, id); errors.Is(err, failed.ErrNewer) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		_ = l.remove(id) // an expired remedy must not outlive its record
		l.records[id], l.grown = failed.New(id), true
	}
	return l.records[id]
}

func (l *ledger) trail(name string) *trail {
	if l.trails[name] == nil {
		l.trails[name] = new(readJSON[trail](trailPath(l.dir, name)))
	}
	return l.trails[name]
}

func (l *ledger) forgottenAt() map[string]time.Time {
	if l.forgotten == nil {
		l.forgotten = readJSON[map[string]time.Time](filepath.Join(l.dir, forgottenFile))
	}
	if l.forgotten == nil {
		l.forgotten = map[string]time.Time{}
	}
	return l.forgotten
}

func (l *ledger) mendedDir() string { return filepath.Join(l.dir, records.MendedFolder) }

// saveRecord dates the file so that the sweep looks at it when its time may be up.
func (l *ledger) saveRecord(r *failed.Record) error {
	data, err := r.Render()
	if err == nil {
		err = l.put(recordPath(l.dir, r.ID), data, r.Touched().Add(min(0, r.Life()-failed.ShortLife)))
	}
	if err != nil {
		return err
	}
	return errors.Join(l.saveMended(r), l.listRecurring(r))
}

// saveMended leaves the file alone while the remedy is the same, so that no index has to write.
func (l *ledger) saveMended(r *failed.Record) error {
	mended, path := r.Mended(), recordPath(l.mendedDir(), r.ID)
	if mended == nil {
		return l.discard(path)
	}
	if old, err := readRecord(l.mendedDir(), r.ID); err == nil && old.FixedAt.Equal(mended.FixedAt) && slices.Equal(old.Steps, mended.Steps) {
		return nil
	}
	data, err := mended.Render()
	if err != nil {
		return err
	}
	return l.put(path, data, time.Time{})
}

func (l *ledger) discard(path string) error {
	if !safefile.Exists(path) {
		return nil
	}
	return l.put(path, nil, time.Time{})
}

// remove deletes a record, and first what is searched of it.
func (l *ledger) remove(id string) error {
	if err := l.discard(recordPath(l.mendedDir(), id)); err != nil {
		return err
	}
	return l.discard(recordPath(l.dir, id))
}

func (l *ledger) saveTrail(name string, t *trail) error {
	path := trailPath(l.dir, name)
	if len(t.Watches) == 0 || !t.ongoing && l.now.Sub(t.Watches[len(t.Watches)-1].At) > trailLife {
		if err := l.discard(path + snapshotSuffix); err != nil || t.Tree != nil || t.Edited == nil || t.past && !t.ongoing {
			return errors.Join(err, l.discard(path))
		}
		return l.putJSON(path, trail{Edited: t.Edited})
	}
	if snapshot := l.snapshots[name]; snapshot != nil {
		if err := l.put(path+snapshotSuffix, snapshot, time.Time{}); err != nil {
			return err
		}
	}
	return l.putJSON(path, t)
}

// save writes the records first, so that a kill leaves no watch without its record.
func (l *ledger) save() error {
	for _, r := range l.records {
		if r.Expired(l.now) {
			continue
		}
		if err := l.saveRecord(r); err != nil {
			return err
		}
	}
	if l.recalls != nil {
		if err := l.putJSON(filepath.Join(l.dir, recallsFile), l.recalls); err != nil {
			return err
		}
	}
	for name, t := range l.trails {
		if err := l.saveTrail(name, t); err != nil {
			return err
		}
	}
	if l.grown {
		return l.sweep()
	}
	return nil
}
