package patches

import (
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/textfile"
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
	files = slices.DeleteFunc(files, func(file records.File) bool { return !naming[file.Beside(records.ChecksSuffix).Rel] })
	stored, _, err := records.Map(v.ctx, files, func(file records.File, n *note.Note) (record, bool) { return newRecord(file, n), isLive(file, n) })
	return v.judgeAll(slices.DeleteFunc(stored, func(r record) bool {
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
	files, _ := records.Named(v.ws.Dir, isChecks) // lint names what cannot be read
	for _, file := range files {
		data, _ := safefile.Read(file.Path())
		if !mayName(textfile.Read(data), filepath.Base(path)) {
			continue
		}
		checks, _ := patch.Parse(data)
		if slices.ContainsFunc(trees, func(t *tree) bool { return targets(checks, t, path) }) {
			naming[file.Rel] = true
		}
	}
	return naming
}

// mayName spares the parsing of most checks files. A name may be spelled with escapes.
func mayName(text, name string) bool {
	return strings.Contains(text, name) || strings.Contains(text, `\u`)
}

func targets(checks patch.Checks, t *tree, path string) bool {
	return slices.ContainsFunc(checks.Targets(), func(rule patch.Rule) bool { return safefile.Real(t.path(rule.File)) == path })
}
