package patches

import (
	"path"
	"slices"
	"strings"
)

// These work on paths within a tree: relative, with forward slashes, and "." for its top.

// isBelow reports whether name is path itself, or lies below it.
func isBelow(name, path string) bool { return path == "." || strings.HasPrefix(name+"/", path+"/") }

// namesIn returns, sorted, what a folder holds directly, given the paths of all files.
func namesIn(folder string, files []string) (names []string) {
	for _, file := range files {
		if file != folder && isBelow(file, folder) {
			name, _, _ := strings.Cut(within(folder, file), "/")
			names = append(names, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// within returns the path of name from a folder that it is, or is below.
func within(folder, name string) string {
	if folder == "." {
		return name
	}
	return path.Join(".", name[len(folder):])
}

// foldersUpFrom returns a path and each folder above it, the tree's top last.
func foldersUpFrom(name string) (folders []string) {
	for ; name != "."; name = path.Dir(name) {
		folders = append(folders, name)
	}
	return append(folders, ".")
}
