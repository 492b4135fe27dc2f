package facts

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
)

// Map reads the notes on every core and returns what pick makes of each, in the files' order.
// Notes that pick declines or that cannot be read are left out; the latter become problems. If ctx
// ends first, it returns what it has so far with that error.
func Map[T any](
	ctx context.Context, files []records.File, pick func(records.File, *note.Note) (T, bool),
) ([]T, []fault.Problem, error) {
	results, picked := make([]T, len(files)), make([]bool, len(files))
	problems, err := readEach(ctx, files, func(i int, n *note.Note) { results[i], picked[i] = pick(files[i], n) })
	kept := results[:0]
	for i := range results {
		if picked[i] {
			kept = append(kept, results[i])
		}
	}
	return kept, problems, err
}

// readEach reads the notes on every core, and returns the problems of those that cannot be read.
func readEach(ctx context.Context, files []records.File, use func(i int, n *note.Note)) (problems []fault.Problem, err error) {
	count := len(files)
	failures := make([]error, count)
	var group errgroup.Group
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), 8, count) {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
				if err := ctx.Err(); err != nil {
					return err
				}
				var n *note.Note
				n, failures[i] = files[i].Read()
				if n != nil {
					use(i, n)
				}
			}
			return nil
		})
	}
	err = group.Wait()
	for i, failure := range failures {
		if failure != nil && !isDeleted(files[i]) {
			problems = append(problems, fault.Unreadable(files[i].Path(), failure))
		}
	}
	return problems, err
}

// isDeleted is false for a link that leads nowhere.
func isDeleted(file records.File) bool {
	_, err := os.Lstat(file.Path())
	return errors.Is(err, fs.ErrNotExist)
}
