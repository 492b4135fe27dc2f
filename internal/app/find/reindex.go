package find

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"fieldnotes/db"
	"fieldnotes/exporter"
	"fieldnotes/importer"
	"fieldnotes/internal/facts"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/workspace"
)

// mirrored says which folders the index mirrors.
func mirrored(ws *workspace.Workspace) importer.Options {
	reviews := ws.ReviewFolders()
	opts := importer.Options{
		Store: ws.Dir, Include: ws.Settings.Include, Plans: ws.PlansDir(),
		Sites: reviews.Sites, Reports: reviews.Reports, Progress: ws.Progress,
	}
	if ws.Stores().SearchesFailures() {
		opts.Failures = ws.FailuresDir()
	}
	if user := ws.Stores().Joined(); user != nil {
		opts.UserStore, opts.UserInclude = user.Dir, ws.Stores().JoinedInclude()
	}
	return opts
}

// ownProblems leaves out the problems of the user's store, for an answer that is about the project's alone.
func ownProblems(opts importer.Options, problems []importer.Problem) []importer.Problem {
	return slices.DeleteFunc(problems, func(problem importer.Problem) bool {
		holds := func(dir string) bool {
			_, below := safefile.Below(dir, problem.Path)
			return below
		}
		isOwn := holds(opts.Store) || slices.ContainsFunc(opts.Include, holds)
		return !isOwn && (holds(opts.UserStore) || slices.ContainsFunc(opts.UserInclude, holds))
	})
}

// Reindex mirrors the files and mends INDEX.md. With full it trusts neither file times nor the index.
func Reindex(ctx context.Context, ws *workspace.Workspace, full bool) (report importer.Report, err error) {
	opts := mirrored(ws)
	opts.Full = full
	err = ws.UseIndex(ctx, func(ix *db.Index) (err error) {
		if full {
			if err := ix.Check(ctx); err != nil {
				return err
			}
		}
		report, err = importer.Sync(ctx, ix, opts)
		if err != nil || !ws.Exists() {
			return err
		}
		if ws.ReadOnly { // a hook that ran out of time has asked for this
			files, _ := records.Stamped(ws.Dir, records.IsNote)
			_, err := facts.Summaries(ctx, ws.IndexFile, files)
			return err
		}
		return mendCatalogue(ctx, ws, ix, full)
	})
	return report, err
}

// mendCatalogue looks at every note again only if a note or INDEX.md has changed since it last did.
func mendCatalogue(ctx context.Context, ws *workspace.Workspace, ix *db.Index, full bool) error {
	var totals index.Totals
	var known []byte
	err := index.Read(ctx, ix, func(tx index.Tx) (err error) {
		if totals, err = tx.Totals(); err == nil {
			known, err = tx.Meta(index.MetaCatalogue)
		}
		return err
	})
	state := func() []byte {
		file, _ := tree.Stat(ws.Path(records.CatalogueFile)) // a missing file has a stamp of its own
		return fmt.Appendf(nil, "%d %d", totals.Changes, file.Stamp)
	}
	if err != nil || (!full && bytes.Equal(known, state())) {
		return err
	}
	err = ws.Write(ctx, func(files *exporter.Files) error {
		defer func() { known = state() }()
		return files.Catalogue()
	})
	if err != nil {
		ws.Warnf("INDEX.md was not refreshed: %v", err)
		return nil
	}
	return index.Write(ctx, ix, func(tx index.Tx) error { return tx.SetMeta(index.MetaCatalogue, known) })
}
