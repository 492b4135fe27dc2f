package facts

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

const (
	notesPerRow = 512
	// moment outlasts another process's commit, but not its import of a whole store.
	moment = 150 * time.Millisecond
)

// row is what one row of the table holds.
type row[T any] struct {
	Keys   []uint64
	Values []T
}

// load returns the facts that can be had, by their keys. It decodes one row while it fetches the next.
func (s Subject[T]) load(indexFile string, expected int) map[uint64]*T {
	var decoded []*row[T]
	var decoding sync.WaitGroup
	_ = index.Peek(indexFile, moment, func(tx index.Tx) error {
		rows, err := tx.Query(`SELECT seal, notes FROM facts WHERE subject = ?`, s.Name)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var seal int64
			var data []byte
			if err := rows.Scan(&seal, &data); err != nil {
				return err
			}
			r := new(row[T])
			decoded = append(decoded, r)
			decoding.Go(func() {
				if seal != sealOf(data) || gob.NewDecoder(bytes.NewReader(data)).Decode(r) != nil {
					r.Keys = nil
				}
			})
		}
		return rows.Err()
	})
	decoding.Wait()
	known := make(map[uint64]*T, expected)
	for _, r := range decoded {
		for i, key := range r.Keys {
			known[key] = &r.Values[i]
		}
	}
	return known
}

// save replaces the subject's rows, if it can. It keeps what was derived even after ctx has ended, so that a hook
// which runs out of time gets further the next time.
func (s Subject[T]) save(ctx context.Context, indexFile string, keys []uint64, values []*T) {
	create(indexFile)
	patience := moment
	if ctx.Err() == nil {
		patience += s.Patience
	}
	_ = index.Amend(indexFile, patience, func(tx index.Tx) error {
		err := tx.Exec(`DELETE FROM facts WHERE subject = ?`, s.Name)
		for from := 0; from < len(keys) && err == nil; from += notesPerRow {
			var r row[T]
			for i := from; i < min(from+notesPerRow, len(keys)); i++ {
				if values[i] != nil && keys[i] != 0 {
					r.Keys, r.Values = append(r.Keys, keys[i]), append(r.Values, *values[i])
				}
			}
			err = s.insert(tx, r)
		}
		return err
	})
}

func (s Subject[T]) insert(tx index.Tx, r row[T]) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(r); err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO facts VALUES (?, ?, ?)`, s.Name, sealOf(data.Bytes()), data.Bytes())
}

// create makes an empty index for a store that has never been searched. A damaged one is left for a
// search, which can tell the user that it rebuilds it.
func create(indexFile string) {
	if safefile.Exists(indexFile) {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if ix, err := db.Open(ctx, indexFile); err == nil {
		ix.Close()
	}
}

// sealOf shows damage inside a value, which SQLite does not notice. It also ties a row to the program that wrote it,
// since another may derive other things from the same note.
func sealOf(content []byte) int64 { return int64(xxhash.Sum64(content) ^ program()) }

var program = sync.OnceValue(func() uint64 {
	path, _ := os.Executable()
	file, _ := tree.Stat(path)
	version := ""
	if build, ok := debug.ReadBuildInfo(); ok { // a server may outlive its file
		version = build.Main.Version
	}
	return xxhash.Sum64(fmt.Append(nil, file.Stamp, version))
})
