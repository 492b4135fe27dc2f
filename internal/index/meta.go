package index

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
)

// The keys of the meta table.
const (
	MetaRoots     = "roots"     // the folders that are mirrored
	MetaDigests   = "digests"   // of the files' stamps, by share
	MetaTotals    = "totals"    // Totals
	MetaCatalogue = "catalogue" // the state in which INDEX.md was last known to be right
)

// Meta returns a value of the meta table, or nil.
func (tx Tx) Meta(key string) ([]byte, error) {
	var value []byte
	err := tx.QueryRow(`SELECT value FROM meta WHERE key = ?`, key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

// SetMeta stores a value in the meta table.
func (tx Tx) SetMeta(key string, value []byte) error {
	return tx.Exec(`INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)`, key, value)
}

// Totals sum up the index.
type Totals struct {
	Docs int64
	// Notes counts the documents that are notes, and Words their words.
	Notes, Words int64
	// Changes counts the files ever added, changed or removed.
	Changes int64
}

// Totals returns the index's totals, which are zero before the first import.
func (tx Tx) Totals() (Totals, error) {
	var totals Totals
	value, err := tx.Meta(MetaTotals)
	if err != nil || value == nil {
		return totals, err
	}
	if _, err := binary.Decode(value, binary.LittleEndian, &totals); err != nil {
		return totals, Damaged("its totals cannot be read")
	}
	return totals, nil
}

// SetTotals stores the index's totals.
func (tx Tx) SetTotals(totals Totals) error {
	value, err := binary.Append(nil, binary.LittleEndian, totals)
	if err != nil {
		return err
	}
	return tx.SetMeta(MetaTotals, value)
}

// Group is the documents of one kind, type and status.
type Group struct {
	Kind, Type, Status string
	Docs               int
}

// IsRecord is a condition on the docs table that holds for one document of each record: the sections of a
// file are listed and counted as one note.
const IsRecord = `lines_before = 0`

// Groups counts the records, except those of a user's store that has joined the index.
func (tx Tx) Groups() (groups []Group, err error) {
	err = tx.Select(&groups, `SELECT kind, type, status, count(*) AS docs FROM docs
		WHERE store = 'project' AND `+IsRecord+` GROUP BY 1, 2, 3`)
	return groups, err
}

// Changes returns a number that grows whenever any process changes what the index holds.
func Changes(ctx context.Context, h Holder) (count int64, err error) {
	err = Read(ctx, h, func(tx Tx) error {
		totals, err := tx.Totals()
		count = totals.Changes
		return err
	})
	return count, err
}
