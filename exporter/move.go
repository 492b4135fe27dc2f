package exporter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
)

// Move names a file's place in another store, and its place in this one.
type Move struct{ From, To string }

// MoveIn takes files over from another store, with their modes. One that is not there is passed over. It overwrites
// nothing. The files are added in their order, and only then removed from the last to the first, so the same call
// finishes the work after a kill.
func (s Store) MoveIn(ctx context.Context, from Store, moves ...Move) error {
	if err := from.Writable(); err != nil {
		return err
	}
	return s.Write(ctx, func(*Files) error {
		for _, move := range moves {
			if err := move.add(); err != nil {
				return err
			}
		}
		for _, move := range slices.Backward(moves) {
			if err := safefile.Remove(move.From); err != nil {
				return err
			}
			from.Discard(filepath.Dir(move.From)) // if that was its last file
		}
		return nil
	})
}

func (m Move) add() error {
	const noLimit = math.MaxInt64 - 1 // a log may have any size
	data, err := safefile.ReadUpTo(m.From, noLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fault.Unreadable(m.From, err)
	}
	if !safefile.Exists(m.To) {
		return safefile.CreateLike(m.To, data, m.From)
	}
	if have, _ := safefile.ReadUpTo(m.To, noLimit); !bytes.Equal(have, data) {
		return fmt.Errorf("%s is another file than %s; move one of them away", m.To, m.From)
	}
	return nil
}
