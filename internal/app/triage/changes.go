package triage

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/exporter"
	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/logfile"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/logs"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

const (
	memoryFile = records.LocalFolder + "/triage/told.json"
	// mostTold is how many fingerprints are kept. The oldest go first.
	mostTold = 100_000
)

// memory is all that is stored of logs.
type memory struct {
	// Told has the fingerprints of the faults that were printed, the oldest first.
	Told      []string                    `json:"told"`
	Positions map[string]logfile.Position `json:"positions"`
}

// Changes reads what the logs have gained, and reports the faults that no earlier call has. They count as reported
// only once the caller has shown them and called shown, so a run that is killed loses none.
func Changes(ctx context.Context, ws *workspace.Workspace, paths []string) (report Report, shown func() error, err error) {
	if err := ws.Readable(); err != nil {
		return report, nil, err
	}
	if err := ws.Writable(); err != nil {
		return report, nil, err
	}
	earlier, err := recall(ws)
	if err != nil {
		ws.Warnf("%s cannot be used, so old faults are shown again: %v", ws.Path(memoryFile), fault.Cause(err))
	}
	moved := map[string]logfile.Position{}
	report, err = read(ctx, ws, paths, func(path string, use logfile.Use) error {
		if logfile.IsStream(path) {
			return logfile.Read(path, use)
		}
		position := earlier.Positions[ws.Abs(path)]
		err := position.ReadOn(path, use)
		moved[ws.Abs(path)] = position
		return err
	})
	if err != nil {
		return report, nil, err
	}
	t := toldOf(ws, earlier.Told)
	report.Faults = t.news(report.Faults)
	return report, func() error { return remember(ctx, ws, t.added, moved) }, nil
}

func recall(ws *workspace.Workspace) (kept memory, err error) {
	data, err := safefile.ReadIfThere(ws.Path(memoryFile))
	if data != nil {
		err = jsonio.Decode(data, &kept)
	}
	if err != nil {
		return memory{}, err
	}
	return kept, nil
}

func remember(ctx context.Context, ws *workspace.Workspace, told []string, moved map[string]logfile.Position) error {
	path := ws.Path(memoryFile)
	err := ws.WritePrivate(ctx, filepath.Dir(path), func(put exporter.Put) error {
		kept, _ := recall(ws) // Changes has warned, and a damaged file is replaced
		kept.Told = append(kept.Told, told...)
		next := memory{Told: kept.Told[max(0, len(kept.Told)-mostTold):], Positions: map[string]logfile.Position{}}
		maps.Copy(next.Positions, kept.Positions)
		maps.Copy(next.Positions, moved)
		data, err := jsonio.Marshal(next)
		if err != nil {
			return err
		}
		return put(path, data, time.Time{})
	})
	if err != nil {
		return fmt.Errorf("these faults will be shown again: %w", err)
	}
	return nil
}

// told is the faults that have been printed, by their fingerprints.
type told struct {
	all     map[string]bool
	added   []string
	secrets secret.Known
}

func toldOf(ws *workspace.Workspace, fingerprints []string) *told {
	t := &told{secrets: ws.Secrets(), all: map[string]bool{}}
	for _, fingerprint := range fingerprints {
		t.all[fingerprint] = true
	}
	return t
}

// news returns the faults that have not been told, and takes them as told.
func (t *told) news(faults []app.Fault) []app.Fault {
	return slices.DeleteFunc(faults, func(f app.Fault) bool {
		// A row stands for its wording with whatever name, if it has many or one note explains them all.
		first := t.masked(f.Groups[0])
		anyName := fmt.Sprintf("%016x", first.Wording)
		noted := fmt.Sprintf("%016x", first.Wording^xxhash.Sum64String(f.NoteKey()))
		isOld, isNews := t.all[anyName] || f.Note != nil && t.all[noted], false
		for _, g := range f.Groups {
			isNews = t.add(fmt.Sprintf("%016x", t.masked(g).Key)) || isNews
		}
		if f.Note != nil {
			t.add(noted)
		} else if f.HasManyNames() {
			t.add(anyName)
		}
		return isOld || !isNews
	})
}

// masked returns a group as it would be without its secrets, which a fingerprint must not help to guess.
func (t *told) masked(g *logs.Group) *logs.Group {
	text := t.secrets.Mask(g.Plain())
	if text == g.Plain() {
		return g
	}
	again := logs.Of(text).Groups
	if len(again) != 1 {
		return g
	}
	return again[0]
}

func (t *told) add(fingerprint string) (isNew bool) {
	if t.all[fingerprint] {
		return false
	}
	t.all[fingerprint], t.added = true, append(t.added, fingerprint)
	return true
}
