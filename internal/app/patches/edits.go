package patches

import (
	"errors"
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
}

// Uncovered lists the edits that the report's patches do not account for, and says in which
// trees, and why, git could not be asked.
func (v *Survey) Uncovered(report Report) (edits []Edit, unasked []string) {
	edits, unasked = []Edit{}, []string{}
	for _, t := range v.configured() {
		found, err := v.uncoveredIn(t, report.stored)
		if err != nil {
			unasked = append(unasked, err.Error())
		}
		if err != nil && !errors.Is(err, git.ErrNoRepository) {
			v.ws.Warnf("edits were not looked for: %v", err)
		}
		edits = append(edits, found...)
	}
	return edits, unasked
}

func (v *Survey) uncoveredIn(t *tree, stored []record) ([]Edit, error) {
	repo, err := t.repo()
	if err != nil {
		return nil, err
	}
	all, err := v.editsIn(t, repo)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	cover := patch.NewCover()
	for _, r := range stored {
		if own, _ := v.treeNamed(r.tree); own == t {
			kept, _ := r.keptDiff() // lint names a broken one
			cover.Add(t.Tree, r.checks, kept)
		}
	}
	var edits []Edit
	var patched []string
	for _, edit := range all {
		if edit.Change == git.Modified && cover.Targets(edit.File) {
			patched = append(patched, edit.File)
		}
		// A tree inside this one answers for its own files.
		if slices.ContainsFunc(v.configured(), func(inner *tree) bool {
			return inner != t && safefile.Within(t.real, inner.real) && safefile.Within(inner.real, t.path(edit.File))
		}) {
			continue
		}
		if !cover.Targets(edit.File) {
			edits = append(edits, Edit{t.dir, edit.File, edit.Change, nil})
		}
	}
	if patched == nil {
		return edits, nil
	}
	// A file that carries a patch may have other edits too.
	text, err := repo.Diff(t.ctx, patched...)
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
			edits = append(edits, Edit{t.dir, edit.File, edit.Change, lines})
		}
	}
	return edits, nil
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
