// Package facts derives something from every note. Map reads them all. A Subject keeps its results in the index,
// and so reads only the notes that have changed.
//
// A fact is derived when it is first asked for, which keeps an import quick, and holds for one stamp of one file.
// An index that is missing, busy, damaged or unwritable costs only time.
package facts

import (
	"context"
	"time"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
)

// Subject is one thing that is derived from a note.
type Subject[T any] struct {
	// Name tells it from the other subjects.
	Name string
	// Derive may depend on nothing but the file's name and content. Only the exported fields of its result are kept.
	Derive func(records.File, *note.Note) T
	// Patience is how much longer than a moment it is worth waiting for a busy index, to keep what was derived.
	Patience time.Duration
}

// Reading these many notes, and one more for each notesPerRewrite in the store, is cheaper than writing to the index.
const (
	fewNotes        = 16
	notesPerRewrite = 500
)

// Of returns each note's fact, by its place in files, which must have stamps. It is nil for a note that cannot be
// read, or that was not reached before ctx ended. With no indexFile, every note is read.
func (s Subject[T]) Of(ctx context.Context, indexFile string, files []records.File) ([]*T, []fault.Problem, error) {
	usesIndex := indexFile != "" && len(files) > fewNotes
	var known map[uint64]*T
	if usesIndex {
		known = s.load(indexFile, len(files))
	}
	values, keys := make([]*T, len(files)), make([]uint64, len(files))
	var unknown []records.File
	var places []int
	for i, file := range files {
		keys[i] = keyOf(file)
		values[i] = known[keys[i]]
		if values[i] == nil {
			unknown, places = append(unknown, file), append(places, i)
		}
	}
	problems, err := readEach(ctx, unknown, func(i int, n *note.Note) {
		values[places[i]] = new(s.Derive(unknown[i], n))
	})
	if usesIndex && len(unknown) > fewNotes+len(files)/notesPerRewrite {
		s.save(ctx, indexFile, keys, values)
	}
	return values, problems, err
}

// keyOf identifies one state of a file at one place. It is 0 for a file whose stamp is not to be trusted.
func keyOf(f records.File) uint64 {
	if f.Stamp == 0 {
		return 0
	}
	return (xxhash.Sum64String(f.Root.Dir)*31+xxhash.Sum64String(f.Rel))*31 + f.Stamp
}
