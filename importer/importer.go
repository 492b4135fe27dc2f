// Package importer mirrors a store's files into the index. It only ever reads the files.
//
// Each sync stats every file and sums a stamp of size, times and inode into 256 digests. Only the rows
// behind a digest that differs are compared. A file that changed within the clock's last tick is read again
// next time. A file whose content is the same is not parsed, and a journal that has only grown is parsed
// from where the last sync stopped.
package importer

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"fieldnotes/db"
	"fieldnotes/internal/index"
)

// Options say what to mirror.
type Options struct {
	// Store is the store's folder.
	Store string
	// Include lists more folders and files to search. What git ignores below such a folder is left out.
	Include []string
	// UserStore, if set, is a second store whose notes are searched together with Store's, and UserInclude is
	// its Include. Their hits have the store "user".
	UserStore   string
	UserInclude []string
	// Plans is the folder of the plans, if it is not the store's own.
	Plans string
	// Sites and Reports, if set, are the trees of the articles and video projects with review notes.
	Sites, Reports string
	// Failures, if set, is the folder of the kept failures. With a UserStore, they are that store's.
	Failures string
	// Full reads every file, trusting no file times.
	Full bool
	// Progress, if set, is told how many of the changed files have been read.
	Progress func(done, total int)
}

// Report counts files by what Sync did with them.
type Report struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Removed   int `json:"removed"`
	Unchanged int `json:"unchanged"`
	// Problems lists all that is wrong with the files, whether or not they changed.
	Problems []Problem `json:"problems"`
}

// Problem is something wrong with one file or folder.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Skipped says that its present content is missing from the index.
	Skipped bool `json:"skipped"`
}

// Sync brings the index level with the files, in one transaction. A file that cannot be read is
// a Problem, not an error, and what the index had of it stays.
func Sync(ctx context.Context, ix *db.Index, opts Options) (Report, error) {
	disk := survey(opts, index.TakeListing(ix))
	report, level := Report{Unchanged: disk.count}, false
	err := index.Read(ctx, ix, func(tx index.Tx) (err error) {
		level, err = disk.matches(tx)
		if err != nil || !level {
			return err
		}
		return report.listProblems(tx, disk)
	})
	if err != nil || (level && !opts.Full) {
		return report, err
	}
	err = index.Write(ctx, ix, func(tx index.Tx) (err error) {
		if report, err = mirror(ctx, tx, disk, opts); err != nil {
			return err
		}
		return report.listProblems(tx, disk)
	})
	return report, err
}

// Covers reports whether the index has been filled from the folders that opts names, however
// long ago.
func Covers(ctx context.Context, ix *db.Index, opts Options) (covers bool, err error) {
	err = index.Read(ctx, ix, func(tx index.Tx) error {
		stored, err := tx.Meta(index.MetaRoots)
		covers = bytes.Equal(stored, signature(rootsOf(opts)))
		return err
	})
	return covers, err
}

func (r *Report) listProblems(tx index.Tx, disk *snapshot) error {
	r.Problems = []Problem{}
	err := tx.Select(&r.Problems, `SELECT path, problem_line AS line, problem AS message, skipped FROM files WHERE problem != ''`)
	r.Problems = append(r.Problems, disk.problems...)
	slices.SortFunc(r.Problems, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return err
}
