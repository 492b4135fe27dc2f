package plans

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"slices"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/workspace"
)

// compared is a plan in memory that has been compared with its tree.
type compared struct {
	place
	*plan.Plan
	// stored is the plan before the comparison, encoded.
	stored        []byte
	storedChanged changedFile
	// snapshot is nil while the root is not there.
	snapshot     *tree.Snapshot
	saveSnapshot bool
	tree         []plan.File
	// revised says that the plan has changed, and not only its unread edits.
	revised bool
	// waiting are the reports that the file does not have yet, and refusals what came of each, by its path.
	waiting  []report
	refusals map[string][]refusal
	// seen is an earlier look of this process, whose reading need not be repeated. It may be nil.
	seen *tree.Snapshot
}

// load reads the plan, its snapshot and its reports, and does not look at the tree.
func (p place) load() (*compared, error) {
	// The snapshot and the reports are read first and written last, so that neither a writer at work
	// nor a crash can hide a write or a result: at worst one is seen twice.
	saved, _ := safefile.Read(p.Path(p.snapshotName())) // without it, this look is the first
	changed, waiting := p.readChanged(), p.reports()
	c, err := p.read()
	if err != nil {
		return nil, err
	}
	pl := &compared{place: p, Plan: c, snapshot: tree.Decode(saved), waiting: waiting}
	pl.takeInChanged(changed)
	pl.stored, err = c.Encode()
	return pl, err
}

// open reads the plan and brings it up to date. It saves nothing.
func (p place) open(ctx context.Context) (*compared, error) { return p.reopen(ctx, nil) }

func (p place) reopen(ctx context.Context, seen *tree.Snapshot) (*compared, error) {
	pl, err := p.load()
	if err != nil {
		return nil, err
	}
	pl.seen = seen
	if err := pl.look(ctx); err != nil {
		return nil, err
	}
	pl.takeInReports()
	now, err := pl.Encode()
	pl.revised = !bytes.Equal(now, pl.stored)
	return pl, err
}

// look compares the tree with the snapshot, and lets the plan draw its conclusions.
func (pl *compared) look(ctx context.Context) error {
	if !pl.isRoot(pl.Root) && pl.isRoot(pl.HomeRoot) { // its worktree has been removed
		pl.MoveHome()
	}
	if !pl.isRoot(pl.Root) {
		pl.snapshot = nil
		return nil
	}
	return pl.lookAt(ctx, pl.scope())
}

func (pl *compared) lookAt(ctx context.Context, scope tree.Options) error {
	now, err := tree.Take(ctx, scope, pl.snapshot)
	if err != nil {
		return err
	}
	pl.snapshot, pl.saveSnapshot, pl.tree = now, pl.saveSnapshot || now.Differs, make([]plan.File, 0, now.Len())
	for file := range now.Files() {
		pl.tree = append(pl.tree, plan.File(file))
	}
	writes := make([]plan.Write, len(now.Changes))
	for i, change := range now.Changes {
		writes[i] = plan.Write{File: plan.File(change.File), Before: change.Before}
	}
	pl.Observe(writes, pl.tree)
	return nil
}

// scope keeps what fieldnotes itself writes from being drift. The parts of the store are named
// too, for a store that is the root.
func (pl *compared) scope() tree.Options {
	opts := tree.Options{
		Root: pl.Root, Owner: pl.ID, Wanted: plan.Compile(pl.Globs()), Seen: pl.seen,
		Skip: append(pl.innerWorktrees(), pl.PlansDir(), pl.path(), pl.Path(records.LocalFolder)),
		Ignore: []string{
			pl.Dir, pl.Path(records.NotesFolder), pl.Path(records.CatalogueFile), pl.Path(workspace.StateFile),
		},
	}
	if mirrors := pl.MirrorsDir(); mirrors != "" {
		opts.Skip = append(opts.Skip, mirrors)
	}
	opts.Skip = append(opts.Skip, pl.IndexFiles()...)
	return opts
}

// current returns the plan as it is now, and saves what it has learnt if it can.
func (p place) current(ctx context.Context) (*compared, error) {
	pl, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	return pl.savedIfPossible(ctx), nil
}

func (pl *compared) savedIfPossible(ctx context.Context) *compared {
	saved, err := pl.saved(ctx)
	if err != nil {
		pl.Warnf("the status is up to date but was not saved: %v", err)
		return pl
	}
	return saved
}

// saved saves what the look has learnt. An unchanged plan takes no lock.
func (pl *compared) saved(ctx context.Context) (*compared, error) {
	isSaved := !pl.revised && !pl.saveSnapshot && len(pl.waiting) == 0 && pl.isChangedSaved()
	if isSaved || pl.ReadOnly {
		return pl, nil
	}
	return pl.change(ctx, func(*compared) error { return nil })
}

// change edits the up-to-date plan under the store's lock. If edit fails, nothing is saved.
func (p place) change(ctx context.Context, edit func(*compared) error) (*compared, error) {
	return p.changeOrStart(ctx, nil, edit)
}

// change is like place.change, but does not read again the files that this comparison has just read.
func (pl *compared) change(ctx context.Context, edit func(*compared) error) (*compared, error) {
	if !pl.exists() { // the store may have gone during a long look, and must not come back
		return nil, pl.absent()
	}
	return pl.changeLocked(ctx, nil, pl.snapshot, edit)
}

// blank returns a plan that has no file yet.
func (p place) blank() *compared {
	var random [5]byte
	_, _ = rand.Read(random[:]) // never fails
	return &compared{place: p, Plan: plan.New(random, p.session, p.Now())}
}

// changeOrStart is change, which starts from blank if there is no file. It looks before it takes
// the lock, so that no other writer waits while many files or a huge one are read.
func (p place) changeOrStart(ctx context.Context, blank *compared, edit func(*compared) error) (*compared, error) {
	if !p.exists() || p.ReadOnly {
		return p.changeLocked(ctx, blank, nil, edit)
	}
	pl, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	return p.changeLocked(ctx, blank, pl.snapshot, edit)
}

func (p place) changeLocked(
	ctx context.Context, pl *compared, seen *tree.Snapshot, edit func(*compared) error,
) (_ *compared, err error) {
	err = p.Write(ctx, func(files *exporter.Files) error {
		if p.exists() {
			pl, err = p.reopen(ctx, seen)
		} else if pl == nil {
			err = p.absent()
		}
		if err != nil {
			return err
		}
		if err := edit(pl); err != nil {
			return err
		}
		return pl.save(files)
	})
	return pl, err
}

// reshape makes a change that may give boxes other files, and then looks at those.
func (pl *compared) reshape(ctx context.Context, change func() error) error {
	root, before := pl.Root, pl.Globs()
	if err := change(); err != nil {
		return err
	}
	pl.revised = true
	if root == pl.Root && slices.Equal(before, pl.Globs()) && pl.snapshot != nil {
		pl.Observe(nil, pl.tree)
		return nil
	}
	for _, glob := range pl.Globs() {
		leaves := func(base string) bool { return !safefile.Within(pl.Root, filepath.Join(pl.Root, base)) }
		if !slices.Contains(before, glob) && slices.ContainsFunc(plan.Compile([]string{glob}).Bases(), leaves) {
			return fmt.Errorf("%q reaches outside the root through a symbolic link; name files that are really below %s", glob, pl.Root)
		}
	}
	return pl.look(ctx)
}

func (pl *compared) save(files *exporter.Files) error {
	if pl.revised {
		pl.Revise(pl.Now())
	}
	data, err := pl.Encode()
	if err != nil {
		return fault.In(pl.path(), err)
	}
	if len(data) > safefile.MaxSize {
		return fmt.Errorf("%s would be %w", pl.path(), safefile.ErrTooLarge)
	}
	if !bytes.Equal(data, pl.stored) {
		if err := pl.Replace(pl.path(), data); err != nil {
			return err
		}
	}
	pl.saveLook(files)
	pl.discard(pl.waiting)
	return nil
}
