package records

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/text/plain"
)

// LeftOut is something in an included folder that is not searched.
type LeftOut struct {
	Path string `json:"path"`
	// Reason is "ignored", "hidden", "copy" or "format", and Message says it in words.
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Omitted lists what the included folders hold that is not searched, by path. The files of other formats are
// summed up in one entry for each included folder.
func Omitted(roots []Root) []LeftOut {
	left := []LeftOut{}
	if !slices.ContainsFunc(roots, func(root Root) bool { return root.Foreign }) {
		return left
	}
	others := map[string][]string{} // by included folder
	w := NewWalker(roots)
	w.NamesOnly = true
	w.omit = func(root Root, why tree.Omission) {
		rel := why.Rel
		switch name := path.Base(rel); {
		case !root.Foreign:
		case why.Rule != nil:
			message := fmt.Sprintf("git ignores it, by the rule %q in %s", why.Rule.Text, why.Rule.File)
			left = append(left, LeftOut{root.Path(rel), "ignored", message})
		case why.Hidden && (why.Unwanted || (why.IsFolder && name == ".git")):
		case why.Hidden:
			left = append(left, LeftOut{root.Path(rel), "hidden", "its name starts with a dot"})
		case IsText(name):
			left = append(left, LeftOut{root.Path(rel), "copy", "it is a copy that an editor or a sync conflict left"})
		default:
			others[root.Dir] = append(others[root.Dir], root.Path(rel))
		}
	}
	for _, root := range roots {
		w.Walk(root, root.Holds, func([]tree.Stamped) {}) // what cannot be read is the importer's to report
	}
	// Another root may have taken what one left out.
	isTaken := func(path string) bool {
		resolved := safefile.Real(path)
		return w.visited[resolved] || w.folders[resolved]
	}
	left = slices.DeleteFunc(left, func(l LeftOut) bool { return isTaken(l.Path) })
	for dir, files := range others {
		files = slices.DeleteFunc(files, isTaken)
		if len(files) > 0 {
			left = append(left, LeftOut{dir, "format", otherFormats(files)})
		}
	}
	slices.SortFunc(left, func(a, b LeftOut) int { return strings.Compare(a.Path, b.Path) })
	return left
}

func otherFormats(files []string) string {
	const mostNamed = 5
	counts := map[string]int{}
	for _, file := range files {
		counts[cmp.Or(filepath.Ext(file), "no extension")]++
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	if len(commonest) > mostNamed {
		commonest = append(commonest[:mostNamed], "…")
	}
	return fmt.Sprintf("%s in other formats (%s)", plain.Count(len(files), "file"), strings.Join(commonest, ", "))
}
