package patches

import (
	"cmp"
	"fmt"
	"sync"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// diffFiles reads a patch's diff and base files when they are first needed. Each gives nil and no error
// for a patch that has no diff.
type diffFiles struct {
	keptDiff func() (*patch.Diff, error)
	// withBase gives the diff without its base, and the reason, if the base file cannot be used.
	withBase func() (*patch.Diff, error)
}

func (r record) diffPath() string { return r.file.Beside(records.DiffSuffix).Path() }

func (r record) basePath() string { return r.file.Beside(records.BaseSuffix).Path() }

func (v *Survey) newDiffFiles(r record) (k diffFiles) {
	k.keptDiff = sync.OnceValues(func() (*patch.Diff, error) {
		data, err := safefile.ReadIfThere(r.diffPath())
		if data == nil {
			return nil, err
		}
		return patch.ParseDiff(data)
	})
	k.withBase = sync.OnceValues(func() (*patch.Diff, error) {
		diff, _ := k.keptDiff() // its error is not the base file's
		if diff == nil {
			return nil, nil
		}
		if local, _ := safefile.ReadIfThere(v.ws.Path(localBaseFile(diff))); local != nil {
			diff, _ = diff.WithBase(local) // like another machine, this one can do without it
		}
		data, err := safefile.ReadIfThere(r.basePath())
		if data == nil {
			return diff, err
		}
		return diff.WithBase(data)
	})
	return k
}

// olderDiff returns the diff of the edition that serves tree, if a refresh has left it one of its own.
func (r record) olderDiff(tree *patch.Tree) []byte {
	if at := r.checks.EditionFor(tree); at >= 0 && r.checks.Editions[at].KeptDiff != nil {
		return *r.checks.Editions[at].KeptDiff
	}
	return nil
}

// diffFor returns the diff that serves tree, or nil.
func (r record) diffFor(tree *patch.Tree) (*patch.Diff, error) {
	if older := r.olderDiff(tree); older != nil {
		diff, err := patch.ParseDiff(older)
		return diff.Shifted(r.shift), err
	}
	diff, err := r.keptDiff()
	return diff.Shifted(r.shift), err
}

// movableDiff is diffFor made ready to be applied or taken out: with its base, and tied to the targets.
func (r record) movableDiff(tree *patch.Tree) (*patch.Diff, error) {
	diff, err := r.diffFor(tree)
	if diff == nil {
		return nil, err
	}
	if r.olderDiff(tree) == nil {
		diff, _ = r.withBase() // lint names a base that cannot be used
		diff = diff.Shifted(r.shift)
	}
	if diff, err = diff.For(r.checks); err != nil {
		return nil, err
	}
	return diff.MadeOn(tree), nil
}

// Kept is a patch's diff.
type Kept struct {
	ID   string `json:"id"`
	File string `json:"file"`
	Diff string `json:"diff"`
}

// Diff returns the kept diff of the patch that id names, for the version that its tree has now.
func (v *Survey) Diff(id string) (Kept, error) {
	r, err := v.named(id)
	if err != nil {
		return Kept{}, err
	}
	if _, t := v.treeFor(r); t != nil && r.olderDiff(t.Tree) != nil {
		return Kept{r.file.ID(), r.checksPath(), string(r.olderDiff(t.Tree))}, nil
	}
	data, err := safefile.ReadIfThere(r.diffPath())
	if data == nil {
		next := fmt.Sprintf("make the edit in the tree, and run `%s`", v.ownCommand("patch refresh", r.file.ID()))
		return Kept{}, cmp.Or(err, fault.NotFound("no diff was kept for %s; to keep one, %s", r.file.ID(), next))
	}
	return Kept{r.file.ID(), r.diffPath(), string(data)}, nil
}
