package store

import (
	"maps"
	"slices"
)

// TreeDirs returns the folder of every configured code tree once, core_root first.
func (s Settings) TreeDirs() []string {
	var dirs []string
	for _, dir := range append([]string{s.CoreRoot}, slices.Sorted(maps.Values(s.Trees))...) {
		if dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
