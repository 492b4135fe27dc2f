package records

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// Walker walks roots in their order, and visits each note once, however many roots hold it.
type Walker struct {
	// NamesOnly leaves out the files' stamps.
	NamesOnly bool
	// Listed, if set, stands in for the first walk, should that be of the same folder.
	Listed *tree.Listing
	// omit, if set, is told of each thing that is passed over.
	omit func(Root, tree.Omission)

	folders map[string]bool
	// singles are the names of the files included by themselves, and visited the real paths of their namesakes.
	singles []string
	visited map[string]bool
}

// NewWalker prepares a walk of these roots.
func NewWalker(roots []Root) *Walker {
	w := &Walker{folders: map[string]bool{}, visited: map[string]bool{}}
	for _, root := range roots {
		if root.Only != "" {
			w.singles = append(w.singles, root.Only)
		}
	}
	return w
}

// Walk is tree.List for one root. It leaves out what git ignores below an included folder.
func (w *Walker) Walk(root Root, want func(name string) bool, visit func([]tree.Stamped)) []tree.Failure {
	if root.Kind == Review && root.Foreign {
		return walkReviews(root, visit)
	}
	if root.Only != "" {
		return w.single(root, visit)
	}
	if _, err := os.Lstat(root.Dir); errors.Is(err, fs.ErrNotExist) && !root.Foreign {
		return nil // a store need not have every folder
	}
	filter := tree.Filter{Want: want, Gitignore: root.Foreign, NamesOnly: w.NamesOnly}
	if root.Kind == Note { // an included folder may hold another kind's folder, and takes other files from it
		filter.Seen = w.folders
	}
	if w.omit != nil {
		filter.Omit = func(why tree.Omission) { w.omit(root, why) }
	}
	list := tree.List
	if w.Listed != nil && w.Listed.Root == root.Dir && len(w.folders) == 0 {
		list = w.Listed.Replay
	}
	return list(root.Dir, filter, func(found []tree.Stamped) {
		for i := 0; i < len(found) && w.singles != nil; i++ {
			if slices.Contains(w.singles, path.Base(found[i].Rel)) {
				w.visited[safefile.Real(root.Path(found[i].Rel))] = true
			}
		}
		visit(found)
	})
}

func (w *Walker) single(root Root, visit func([]tree.Stamped)) []tree.Failure {
	resolved := safefile.Real(root.Path(root.Only))
	if w.visited[resolved] {
		return nil
	}
	w.visited[resolved] = true
	file, err := tree.Stat(resolved)
	if err != nil {
		return []tree.Failure{{Rel: root.Only, Err: err}}
	}
	file.Rel = root.Only
	visit([]tree.Stamped{file})
	return nil
}
