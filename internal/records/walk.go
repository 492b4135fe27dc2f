package records

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"fieldnotes/internal/sys/gitignore"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/scan"
)

// Walker walks roots in their order, and visits each note once, however many roots hold it.
type Walker struct {
	// NamesOnly leaves out the files' stamps.
	NamesOnly bool
	// Shortcuts are used for the notes, which alone are many.
	Shortcuts scan.Shortcuts
	// hidden, if set, is told each name that starts with a dot.
	hidden func(name string)
	// omit, if set, is told of each thing in an included folder that is passed over.
	omit func(root Root, rel string, isFolder bool, why omission)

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

// Walk is scan.Walk for one root. It leaves out what git ignores below an included folder.
func (w *Walker) Walk(root Root, want func(name string) bool, visit func([]scan.File)) []scan.Failure {
	if root.Kind == Review && root.Foreign {
		return walkReviews(root, visit)
	}
	if root.Only != "" {
		return w.single(root, visit)
	}
	if _, err := os.Lstat(root.Dir); errors.Is(err, fs.ErrNotExist) && !root.Foreign {
		return nil // a store need not have every folder
	}
	opts := scan.Options{Want: want, Seen: w.folders, NamesOnly: w.NamesOnly, Hidden: w.hidden}
	if root.Kind != Note {
		opts.Seen = nil // an included folder may hold this one, and takes other files from it
	} else if opts.Shortcuts, opts.View = w.Shortcuts, fmt.Sprint(root); root.Foreign {
		opts.Enter = w.sieves(root, want)
	}
	return scan.Walk(root.Dir, opts, func(found []scan.File) {
		for i := 0; i < len(found) && w.singles != nil; i++ {
			if slices.Contains(w.singles, path.Base(found[i].Rel)) {
				w.visited[safefile.Real(root.Path(found[i].Rel))] = true
			}
		}
		visit(found)
	})
}

func (w *Walker) single(root Root, visit func([]scan.File)) []scan.Failure {
	resolved := safefile.Real(root.Path(root.Only))
	if w.visited[resolved] {
		return nil
	}
	w.visited[resolved] = true
	file, err := scan.Stat(resolved)
	if err != nil {
		return []scan.Failure{{Rel: root.Only, Err: err}}
	}
	file.Rel = root.Only
	visit([]scan.File{file})
	return nil
}

// sieves reads the ignore files anew on every walk, so that a changed rule counts at once.
func (w *Walker) sieves(root Root, want func(name string) bool) func(folder string) scan.Sieve {
	tree := gitignore.NewTree(root.Dir)
	return func(folder string) scan.Sieve {
		rules := tree.Enter(folder)
		return scan.Sieve{Rules: rules.Digest(), Keeps: func(name string, isFolder bool) bool {
			why := omission{unwanted: !isFolder && !want(name), hidden: name[0] == '.'}
			if !why.unwanted && !why.hidden && rules != nil {
				why.rule = rules.Match(path.Join(folder, name), name, isFolder)
			}
			if why != (omission{}) && w.omit != nil {
				w.omit(root, path.Join(folder, name), isFolder, why)
			}
			return why == omission{}
		}}
	}
}
