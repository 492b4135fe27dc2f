package importer

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
)

// storedFile is a row of the files table.
type storedFile struct {
	Key, Stamp, Hash, Length int64
	Path, Problem            string
	ProblemLine              int `db:"problem_line"`
}

func (f *storedFile) exists() bool {
	_, err := os.Lstat(f.Path)
	return err == nil
}

// job is a file to read, and what the index has of it, if anything.
type job struct {
	*diskFile
	old *storedFile
}

// mirror writes the difference between the snapshot and the index.
func mirror(ctx context.Context, tx index.Tx, disk *snapshot, opts Options) (Report, error) {
	w, err := newWriter(tx)
	if err != nil {
		return Report{}, err
	}
	if opts.Full { // facts rest on stamps too
		if err := tx.Exec(`DELETE FROM facts`); err != nil {
			return Report{}, err
		}
	}
	jobs, gone, err := compare(tx, disk, opts.Full, &w.digests)
	// A file that is newer than the snapshot, and that another process has mirrored meanwhile,
	// must not be taken for deleted.
	if err == nil && slices.ContainsFunc(gone, (*storedFile).exists) {
		*disk = *survey(opts, nil)
		jobs, gone, err = compare(tx, disk, opts.Full, &w.digests)
	}
	if err != nil {
		return Report{}, err
	}
	done := 0
	err = readAll(ctx, disk, jobs, func(batch *parsedBatch) error {
		for i := range batch.files {
			if !batch.files[i].unfinished {
				done++
			}
		}
		if opts.Progress != nil {
			opts.Progress(done, len(jobs))
		}
		return w.write(batch)
	})
	if err != nil {
		return Report{}, err
	}
	for _, old := range gone {
		if err := w.removeFile(old); err != nil {
			return Report{}, err
		}
	}
	disk.problems = append(disk.problems, w.problems...)
	w.report.Unchanged += disk.count - len(jobs)
	return w.report, w.finish(signature(disk.roots))
}

// compare returns the files to read and the rows to remove, and sums the rows into sums.
func compare(tx index.Tx, disk *snapshot, full bool, sums *digests) (jobs []job, gone []*storedFile, err error) {
	stored, err := tx.Meta(index.MetaDigests)
	if err != nil {
		return nil, nil, err
	}
	if _, err := binary.Decode(stored, binary.LittleEndian, sums); err != nil {
		full = true
	}
	roots, err := tx.Meta(index.MetaRoots)
	if err != nil {
		return nil, nil, err
	}
	sameRoots := bytes.Equal(roots, signature(disk.roots))
	var changed [shares]bool
	rows := map[int64]*storedFile{}
	for share := range shares {
		changed[share] = full || sums[share] != disk.digests[share]
		if !changed[share] {
			continue
		}
		var found []*storedFile
		first := int64(share) << (63 - shareBits)
		if err := tx.Select(&found, `SELECT key, stamp, hash, length, path, problem, problem_line FROM files WHERE key BETWEEN ? AND ?`, first, first+(1<<(63-shareBits)-1)); err != nil {
			return nil, nil, err
		}
		sums[share] = 0
		for _, row := range found {
			rows[row.Key] = row
			sums.add(row.Key, row.Stamp)
		}
	}
	for f := range disk.files {
		if !changed[shareOf(f.key)] {
			continue
		}
		old := rows[f.key]
		delete(rows, f.key)
		if old == nil || old.Stamp != f.stamp || full {
			jobs = append(jobs, job{f, old})
		}
	}
	for _, row := range rows {
		if !sameRoots || !disk.isUnreadable(row.Path) {
			gone = append(gone, row)
		}
	}
	return jobs, gone, nil
}

// readAll parses the files on every core and hands the batches, one at a time, to write.
func readAll(ctx context.Context, disk *snapshot, jobs []job, write func(*parsedBatch) error) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan *parsedBatch, 4)
	readers, next := errgroup.Group{}, atomic.Int64{}
	// One core is the writer's.
	for range max(1, min(runtime.GOMAXPROCS(0)-1, 4, len(jobs)/batchFiles)) {
		readers.Go(func() (err error) {
			defer fault.Recover(&err)
			return newReader(disk.roots).run(jobs, &next, func(batch *parsedBatch) error {
				select {
				case batches <- batch:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			})
		})
	}
	group.Go(func() error {
		defer close(batches)
		return readers.Wait()
	})
	group.Go(func() (err error) {
		defer fault.Recover(&err)
		for batch := range batches {
			if err := write(batch); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}
