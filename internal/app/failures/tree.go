package failures

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// The bounds of a look at a work tree.
const (
	treePatience = time.Second
	mostDirty    = 500
	largestFile  = 256 << 10
)

// snapshotSuffix follows a trail's name in that of its work tree's snapshot.
const snapshotSuffix = "-tree"

// baseline is what git said of a work tree when a command failed. A file that was clean can be
// compared with the commit later, so none of the tree's text is kept.
type baseline struct {
	Commit string   `json:"commit"`
	Dirty  []string `json:"dirty"`
}

// look is what has changed in a work tree. At a terminal, no hook reports the user's edits, so this finds them.
type look struct {
	snapshot []byte
	// compared says that there was an earlier snapshot, and edits has what an editor changed since.
	compared bool
	edits    []Edit
	// baseline is set for a new failure.
	baseline *baseline
}

// lookAtTree looks if the command has failed, or may show that an error has gone. It returns nil
// outside a git work tree, and for one that is too large to look at quickly.
func (r *Reading) lookAtTree(ctx context.Context, t trail, trailFile string) *look {
	isAgain := slices.ContainsFunc(t.Watches, r.resembles)
	if r.failure == nil && !isAgain {
		return nil
	}
	top := git.WorkTree(r.Dir)
	if top == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, treePatience)
	defer cancel()
	saved, _ := safefile.Read(trailFile + snapshotSuffix) // the first failure has none
	old, repo := tree.Decode(saved), &git.Repo{Dir: top, Top: top}
	skipped := []string{filepath.Join(top, ".fieldnotes"), filepath.Dir(filepath.Dir(trailFile))}
	now, err := tree.Take(ctx, tree.Options{Root: top, Lazy: true, Skip: skipped}, old)
	if err != nil {
		return nil
	}
	l := &look{snapshot: now.Encode(), compared: now.Follows(old) && t.Tree != nil}
	for _, change := range now.Changes {
		if l.compared && len(l.edits) < failed.MostSteps && !r.wrote(t, change.Time) {
			l.edits = append(l.edits, t.Tree.edit(ctx, repo, change.Path))
		}
	}
	if !isAgain || t.Tree == nil {
		l.baseline = baselineOf(ctx, repo)
	}
	return l
}

func (r *Reading) resembles(w *watch) bool {
	if w == nil {
		return false
	}
	_, _, isAgain := r.script.span(w.Keys)
	program := w.Program()
	return isAgain || w.Age < correctionWindow && slices.ContainsFunc(r.script.parts, func(p part) bool { return p.Stages[0].Program() == program })
}

// wrote reports whether a command, and not an editor, changed a file at that time. A file that is gone
// has no time, and is put down to any command.
func (r *Reading) wrote(t trail, at time.Time) bool {
	const tick = 10 * time.Millisecond // a file's clock lags
	during := func(d takenStep) bool {
		return !d.Began.IsZero() && (at.IsZero() || at.After(d.Began.Add(-tick)) && !at.After(d.Ended))
	}
	return !at.IsZero() && !r.Started.IsZero() && at.After(r.Started) || slices.ContainsFunc(t.Steps, during)
}

func baselineOf(ctx context.Context, repo *git.Repo) *baseline {
	edits, err := repo.Edits(ctx)
	if err != nil || len(edits) > mostDirty {
		return nil
	}
	b := new(baseline)
	b.Commit, _ = repo.Commit(ctx, "HEAD") // a new repository has none
	for _, edit := range edits {
		b.Dirty = append(b.Dirty, edit.File)
	}
	return b
}

// edit has no diff for a file that held uncommitted work already, which is no part of a remedy.
func (b *baseline) edit(ctx context.Context, repo *git.Repo, name string) Edit {
	edit := Edit{File: filepath.Join(repo.Dir, filepath.FromSlash(name))}
	now, err := safefile.ReadUpTo(edit.File, largestFile)
	if err == nil && !slices.Contains(b.Dirty, name) {
		committed, _ := repo.ReadFile(ctx, b.Commit, name) // a new file has no past
		edit.Old, edit.New = string(committed), string(now)
	}
	return edit
}
