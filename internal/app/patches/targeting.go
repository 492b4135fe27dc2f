package patches

import (
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/shelf"
)

// Targeting judges the live patches that have signs for the file at path, which need not exist.
func (v *Survey) Targeting(path string) ([]Result, error) {
	path = safefile.Real(path)
	trees := slices.DeleteFunc(v.configured(), func(t *tree) bool { return !safefile.Within(t.real, path) })
	if len(trees) == 0 || !v.anySigns(trees, path) {
		return []Result{}, nil
	}
	records, err := v.live()
	return v.judgeAll(slices.DeleteFunc(records, func(r record) bool {
		t, err := v.treeNamed(r.tree)
		return err != nil || !targets(r.checks, t, path)
	})), err
}

// anySigns reads the checks files alone, which spares nearly every write a reading of all notes.
func (v *Survey) anySigns(trees []*tree, path string) bool {
	files, _ := shelf.List([]kind.Root{*v.notesRoot()}, func(name string) bool { return strings.HasSuffix(name, kind.ChecksSuffix) })
	return slices.ContainsFunc(files, func(file shelf.File) bool {
		checks, _ := readChecks(file.Path())
		return slices.ContainsFunc(trees, func(t *tree) bool { return targets(checks, t, path) })
	})
}

func targets(checks patch.Checks, t *tree, path string) bool {
	return slices.ContainsFunc(checks.Targets(), func(rule patch.Rule) bool { return safefile.Real(t.path(rule.File)) == path })
}
