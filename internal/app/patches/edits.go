package patches

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
)

// Edit is an uncommitted change in a tree that no live patch accounts for.
type Edit struct {
	Tree   string     `json:"tree"`
	File   string     `json:"file"`
	Change git.Change `json:"change"`
	// Lines is set for a file that carries a patch: it says where the other hunks start.
	Lines []int `json:"lines,omitempty"`
	// Started marks an edit since `patch start`, of which git knows nothing.
	Started bool `json:"started,omitempty"`
}

// Uncovered lists the edits that the report's patches do not account for, and says in which
// trees, and why, git could not be asked.
func (v *Survey) Uncovered(report Report) (edits []Edit, unasked []string) {
	edits, unasked = []Edit{}, []string{}
	for _, t := range v.configured() {
		if t.missing != nil {
			continue
		}
		found, uncertain, err := v.uncoveredIn(t, report.stored)
		if uncertain != nil {
			unasked = append(unasked, fmt.Sprintf("git stores %s through a filter, which is not run here; "+
				"`git status` in %s tells an edit from a touch", listOf(uncertain), t.dir))
		}
		if err != nil && safefile.Exists(v.startedPath(t)) {
			unasked = append(unasked, err.Error()+", so only what `patch start` remembered was compared")
		} else if err != nil {
			unasked = append(unasked, err.Error())
		}
		if err != nil && !errors.Is(err, git.ErrNoRepository) {
			v.ws.Warnf("edits were not looked for: %v", err)
		}
		started, updated, err := v.startedEdits(t)
		if updated != nil {
			unasked = append(unasked, listOf(updated)+" has been updated since `patch start` remembered it; "+
				"run that again before you edit")
		}
		if err != nil {
			unasked = append(unasked, err.Error())
			v.ws.Warnf("edits were not looked for: %v", err)
		}
		started = slices.DeleteFunc(started, func(e Edit) bool {
			return slices.ContainsFunc(found, func(listed Edit) bool { return listed.File == e.File })
		})
		edits = append(append(edits, found...), started...)
	}
	return slices.DeleteFunc(edits, func(e Edit) bool { return patch.IsByproduct(e.File) }), unasked
}

// uncoveredIn also names the files of which git cannot tell whether they are edited.
func (v *Survey) uncoveredIn(t *tree, stored []record) (edits []Edit, uncertain []string, err error) {
	repo, err := t.repo()
	if err != nil {
		return nil, nil, err
	}
	all, err := v.editsIn(t, repo)
	if err != nil || len(all) == 0 {
		return nil, nil, err
	}
	for _, edit := range all {
		if edit.Uncertain {
			uncertain = append(uncertain, edit.File)
		}
	}
	edits, err = v.notCovered(t, repo, stored, slices.DeleteFunc(all, func(e git.Edit) bool { return e.Uncertain }))
	return edits, uncertain, err
}

func (v *Survey) notCovered(t *tree, repo *git.Repo, stored []record, all []git.Edit) ([]Edit, error) {
	cover := patch.NewCover()
	for _, r := range stored {
		if v.isIn(r, t) {
			for _, place := range v.placesOf(r) {
				kept, _ := place.diffFor(t.Tree) // lint names a broken one
				cover.Add(t.Tree, place.checks, kept)
			}
		}
	}
	var edits []Edit
	var patched []git.Edit
	for _, edit := range all {
		if edit.Change == git.Modified && cover.Targets(edit.File) {
			patched = append(patched, edit)
		}
		// A tree inside this one answers for its own files.
		if slices.ContainsFunc(v.configured(), func(inner *tree) bool {
			return inner != t && safefile.Within(t.real, inner.real) && safefile.Within(inner.real, t.path(edit.File))
		}) {
			continue
		}
		if !cover.Targets(edit.File) {
			edits = append(edits, Edit{Tree: t.dir, File: edit.File, Change: edit.Change})
		}
	}
	if patched == nil {
		return edits, nil
	}
	// A file that carries a patch may have other edits too.
	text, err := t.diffOf(repo, patched)
	if err != nil || len(text) == 0 {
		return edits, err
	}
	diff, err := patch.ParseDiff(text)
	if err != nil {
		return edits, err
	}
	beyond := cover.Beyond(diff)
	for _, edit := range all {
		if lines := beyond[edit.File]; lines != nil {
			edits = append(edits, Edit{Tree: t.dir, File: edit.File, Change: edit.Change, Lines: lines})
		}
	}
	return edits, nil
}

// diffOf returns the changes to tracked files, those that git's own diff passes over included.
func (t *tree) diffOf(repo *git.Repo, edits []git.Edit) (diff []byte, err error) {
	var shown []string
	var hidden baseline
	for _, edit := range edits {
		if !edit.Hidden {
			shown = append(shown, edit.File)
		} else if err := hidden.addCommitted(t, repo, edit.File); err != nil {
			return nil, err
		}
	}
	if shown != nil {
		if diff, err = repo.Diff(t.ctx, shown...); err != nil {
			return nil, err
		}
	}
	committed := t.With(hidden.files...)
	for _, name := range hidden.names() {
		part, err := patch.Between(committed, t.Tree, name)
		if err != nil {
			return nil, err
		}
		diff = append(diff, part...)
	}
	return diff, nil
}

// editsIn leaves out the store, which may lie in the tree.
func (v *Survey) editsIn(t *tree, repo *git.Repo, paths ...string) ([]git.Edit, error) {
	edits, err := repo.Edits(t.ctx, paths...)
	if safefile.Within(t.real, v.ws.Dir) {
		edits = slices.DeleteFunc(edits, func(edit git.Edit) bool { return safefile.Within(v.ws.Dir, t.path(edit.File)) })
	}
	return edits, err
}

func (t *tree) path(name string) string { return filepath.Join(t.real, filepath.FromSlash(name)) }
