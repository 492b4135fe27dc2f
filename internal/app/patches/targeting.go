package patches

import (
	"slices"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/shelf"
)

// Targeting judges the live patches that have signs for the file at path, which need not exist.
// A hook asks before every write, so it reads only the notes whose checks name that file.
func (v *Survey) Targeting(path string) ([]Result, error) {
	path = safefile.Real(path)
	naming := v.checksNaming(path)
	if len(naming) == 0 {
		return []Result{}, nil
	}
	files, err := v.ownNotes()
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file shelf.File) bool { return !naming[file.Beside(kind.ChecksSuffix).Rel] })
	records, _, err := shelf.Map(files, func(file shelf.File, n *note.Note) (record, bool) { return newRecord(file, n), isLive(file, n) })
	return v.judgeAll(slices.DeleteFunc(records, func(r record) bool {
		t, err := v.treeNamed(r.tree)
		return err != nil || !targets(r.checks, t, path)
	})), err
}

// checksNaming returns the checks files that have signs for path in any of the trees.
func (v *Survey) checksNaming(path string) map[string]bool {
	trees := slices.DeleteFunc(v.configured(), func(t *tree) bool { return !safefile.Within(t.real, path) })
	if len(trees) == 0 {
		return nil
	}
	naming := map[string]bool{}
	files, _ := shelf.List([]kind.Root{*v.notesRoot()}, func(name string) bool { return strings.HasSuffix(name, kind.ChecksSuffix) })
	for _, file := range files {
		checks, _ := readChecks(file.Path())
		if slices.ContainsFunc(trees, func(t *tree) bool { return targets(checks, t, path) }) {
			naming[file.Rel] = true
		}
	}
	return naming
}

func targets(checks patch.Checks, t *tree, path string) bool {
	return slices.ContainsFunc(checks.Targets(), func(rule patch.Rule) bool { return safefile.Real(t.path(rule.File)) == path })
}
