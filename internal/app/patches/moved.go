package patches

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
)

// The search for moved signs is only a hint, so it gives up before a large tree makes it slow.
const (
	mostNamesListed = 50_000
	mostFilesRead   = 5000
	largestFileRead = 1 << 20
	mostPlaces      = 3
)

// findMoved adds to each result with a gone target the files that have its signs now.
func (t *tree) findMoved(results []Result, storeDir string) {
	var names []string
	budget := mostFilesRead
	for i := range results {
		result := &results[i]
		if result.Reason != patch.TargetGone || result.Tree != t.dir {
			continue
		}
		if names == nil {
			names = t.list(safefile.Real(storeDir))
		}
		for _, rule := range result.Gone {
			result.Evidence = append(result.Evidence, t.placesOf(rule, names, &budget)...)
		}
	}
}

// list returns the tree's regular files, outside hidden folders and the store.
func (t *tree) list(storeDir string) []string {
	names := []string{}
	_ = filepath.WalkDir(t.real, func(name string, entry fs.DirEntry, unreadable error) error {
		switch {
		case len(names) == mostNamesListed:
			return fs.SkipAll
		case unreadable == nil && entry.IsDir() && name != t.real && (strings.HasPrefix(entry.Name(), ".") || name == storeDir):
			return fs.SkipDir
		case unreadable == nil && entry.Type().IsRegular():
			rel, _ := filepath.Rel(t.real, name)
			names = append(names, filepath.ToSlash(rel))
		}
		return nil
	})
	return names
}

// placesOf reads files of the same name first; then, while the budget lasts, those of the same
// extension, and the rest.
func (t *tree) placesOf(rule patch.Rule, names []string, budget *int) []patch.Evidence {
	var tiers [3][]string
	for _, name := range names {
		tier := 2
		if path.Base(name) == path.Base(rule.File) {
			tier = 0
		} else if path.Ext(name) == path.Ext(rule.File) {
			tier = 1
		}
		tiers[tier] = append(tiers[tier], name)
	}
	var places []patch.Evidence
	for i, tier := range tiers {
		for _, name := range tier {
			if len(places) == mostPlaces || (i > 0 && *budget <= 0) {
				return places
			}
			*budget--
			data, _ := safefile.ReadUpTo(t.path(name), largestFileRead)
			if line := rule.FindIn(data); line > 0 {
				places = append(places, patch.Evidence{Role: patch.Moved, File: name, Line: line, Found: true, Detail: "the signs of " + rule.File + " are here now"})
			}
		}
		if places != nil {
			break
		}
	}
	return places
}
