package patches

import (
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
)

// Targeting judges the live patches that have signs for the file at path, which need not exist.
// A hook asks before every write, so it reads only the notes whose checks name that file.
func (v *Survey) Targeting(path string) ([]Result, error) {
	path = safefile.Real(path)
	naming := map[string]bool{}
	if slices.ContainsFunc(v.configured(), func(t *tree) bool { return safefile.Within(t.real, path) }) {
		files, _ := records.Named(v.ws.Dir, isChecks) // lint names what cannot be read
		for _, file := range files {
			if data, _ := safefile.Read(file.Path()); mayName(textfile.Read(data), filepath.Base(path)) {
				naming[owner(file.Rel)] = true
			}
		}
	}
	if len(naming) == 0 {
		return []Result{}, nil
	}
	files, err := v.ownNotes()
	if err != nil {
		return nil, err
	}
	live, err := v.liveAmong(slices.DeleteFunc(files, func(file records.File) bool { return !naming[file.ID()] }))
	return v.judgeAll(slices.DeleteFunc(live, func(r record) bool {
		t, err := v.treeNamed(r.tree)
		isPath := func(rule patch.Rule) bool { return safefile.Real(t.path(rule.File)) == path }
		hasPath := func(place record) bool { return slices.ContainsFunc(place.checks.Targets(), isPath) }
		if home, _ := r.checks.Home(); home != "" && !strings.Contains(path, patch.Modules) {
			return err != nil || !hasPath(r) // spares a project's own index.js the search for copies
		}
		return err != nil || !slices.ContainsFunc(v.placesOf(r), hasPath)
	})), err
}

// mayName spares the parsing of most checks files. A name may be spelled with escapes.
func mayName(text, name string) bool {
	return strings.Contains(text, name) || strings.Contains(text, `\u`)
}
