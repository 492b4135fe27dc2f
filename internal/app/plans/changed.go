package plans

import (
	"bytes"
	"encoding/gob"
	"maps"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/safefile"
)

// changedFile holds a plan's Changed. That can be as long as the tree, so it lies beside the snapshot, and not in the
// plan's file, which every hook reads. It is gob, since JSON would alter a name that is not UTF-8.
type changedFile struct {
	Plan, Root string
	Files      plan.Changed
}

// changedName is relative to the store.
func (p place) changedName() string { return p.snapshotName() + ".changed" }

// readChanged returns nil if the file is lost, and the plan then makes do with what its drifts say.
func (p place) readChanged() []byte {
	data, _ := safefile.Read(p.Path(p.changedName()))
	return data
}

func (pl *compared) takeInChanged(data []byte) {
	file := changedFile{Files: plan.Changed{}}
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&file) == nil && file.Plan == pl.ID && file.Root == pl.Root {
		pl.Changed, pl.storedChanged = maps.Clone(file.Files), file
	}
}

func (pl *compared) isChangedSaved() bool {
	return pl.Changed == nil || pl.storedChanged.Root == pl.Root && maps.Equal(pl.Changed, pl.storedChanged.Files)
}

// saveLook keeps what the next look starts from. The change to the plan has been made, and a caller told otherwise
// would repeat it, so a failure is only a warning.
func (pl *compared) saveLook(files *exporter.Files) {
	put := func(name string, data []byte) error {
		return files.Update(name, func([]byte) ([]byte, error) { return data, nil })
	}
	var err error
	if !pl.isChangedSaved() {
		var data bytes.Buffer
		_ = gob.NewEncoder(&data).Encode(changedFile{pl.ID, pl.Root, pl.Changed}) // strings always encode
		err = put(pl.changedName(), data.Bytes())
	}
	if err == nil && pl.saveSnapshot && pl.snapshot != nil {
		err = put(pl.snapshotName(), pl.snapshot.Encode())
	}
	if err != nil {
		pl.Warnf("the snapshot of %s was not saved, so writes there may be missed or counted twice: %v", pl.Root, err)
	}
}
