package find

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/workspace"
)

// Census counts a store's documents.
type Census struct {
	// Kinds counts all documents; Types and Statuses count the notes.
	Kinds       map[string]int     `json:"kinds"`
	Types       map[string]int     `json:"types"`
	Statuses    map[string]int     `json:"statuses"`
	OpenReviews int                `json:"open_reviews"`
	Problems    []importer.Problem `json:"problems"`
}

// Count brings the index level with the files and counts what it holds.
func Count(ctx context.Context, ws *workspace.Workspace) (census Census, err error) {
	err = ws.UseIndex(ctx, func(ix *db.Index) (err error) {
		census, err = count(ctx, ws, ix)
		return err
	})
	return census, err
}

func count(ctx context.Context, ws *workspace.Workspace, ix *db.Index) (Census, error) {
	opts := mirrored(ws)
	report, err := importer.Sync(ctx, ix, opts)
	if err != nil {
		return Census{}, err
	}
	census := Census{map[string]int{}, map[string]int{}, map[string]int{}, 0, ownProblems(opts, report.Problems)}
	return census, index.Read(ctx, ix, func(tx index.Tx) error {
		groups, err := tx.Groups()
		for _, group := range groups {
			census.Kinds[group.Kind] += group.Docs
			if group.Kind == records.Note {
				census.Types[group.Type] += group.Docs
				census.Statuses[group.Status] += group.Docs
			} else if group.Kind == records.Review && group.Status == review.Open {
				census.OpenReviews += group.Docs
			}
		}
		return err
	})
}

// Health is the state in which a full check found the index.
type Health struct {
	// Path is empty if only a temporary index could be used.
	Path    string `json:"path"`
	Healthy bool   `json:"healthy"`
	// Detail says what was wrong. A damaged index has been rebuilt since.
	Detail string `json:"detail"`
}

// Examine is Count with a check of the whole index.
func Examine(ctx context.Context, ws *workspace.Workspace) (census Census, health Health, err error) {
	health.Healthy = true
	err = ws.UseIndex(ctx, func(ix *db.Index) (err error) {
		health.Path = ix.Path()
		if census, err = count(ctx, ws, ix); err == nil {
			err = checkOnce(ctx, ix)
		}
		if errors.Is(err, db.ErrDamaged) {
			health.Healthy, health.Detail = false, err.Error()+"; it has been rebuilt from the files"
		}
		return err
	})
	if health.Path == "" && ws.Exists() {
		health.Healthy, health.Detail = false, "the index cannot be kept, so every search reads all the files"
	}
	return census, health, err
}

// checkOnce reads the whole index, unless its file has not changed since it last passed.
func checkOnce(ctx context.Context, ix *db.Index) error {
	if ix.Path() == "" {
		return ix.Check(ctx)
	}
	passed := ix.Path() + workspace.SoundSuffix
	before, _ := tree.Stat(ix.Path())
	stamp := fmt.Appendln(nil, before.Stamp)
	if known, _ := safefile.Read(passed); bytes.Equal(known, stamp) {
		return nil
	}
	err := ix.Check(ctx)
	if after, failed := tree.Stat(ix.Path()); err == nil && failed == nil && !after.Recent {
		_ = safefile.ReplacePrivate(passed, stamp, time.Time{}) // without it, the next check is made in full
	}
	return err
}
