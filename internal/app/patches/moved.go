package patches

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/safefile"
)

// The search for moved signs is only a hint, so it gives up before a large tree makes it slow.
const (
	mostNamesListed = 50_000
	mostFilesRead   = 2000
	largestFileRead = 1 << 20
	mostPlaces      = 3
)

// findMoved adds to each result with a gone target the files that have its signs now.
func (t *tree) findMoved(results []Result, storeDir string) {
	var names []string
	for i := range results {
		result := &results[i]
		if result.Reason != patch.TargetGone || result.Tree != t.dir {
			continue
		}
		if names == nil {
			names = t.list(safefile.Real(storeDir))
		}
		for _, rule := range result.Gone {
			result.Evidence = append(result.Evidence, t.placesOf(rule, names)...)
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

// placesOf reads files of the same name first, then those of the same extension.
func (t *tree) placesOf(rule patch.Rule, names []string) []patch.Evidence {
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
	for _, name := range slices.Concat(tiers[:]...)[:min(len(names), mostFilesRead)] {
		data, _ := safefile.ReadUpTo(t.path(name), largestFileRead)
		if line := rule.FindIn(data); line > 0 {
			places = append(places, patch.Evidence{Role: patch.Moved, File: name, Line: line, Found: true, Detail: "the signs of " + rule.File + " are here now"})
		}
		if len(places) == mostPlaces {
			break
		}
	}
	return places
}
