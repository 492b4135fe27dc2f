package records

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// Listing is one look at a store's notes folder, which serves both INDEX.md and an import.
type Listing struct {
	Store string
	tree.Listing
	// HasLeftovers says that a writer's temporary file was among the names.
	HasLeftovers bool
}

// ListOwn looks at each of a store's own notes and checks files.
func ListOwn(store string) *Listing {
	root, w := NoteRoots(absolute(store), nil)[0], NewWalker(nil)
	l := &Listing{Store: store, Listing: tree.Listing{Root: root.Dir, Seen: w.folders}}
	w.omit = func(_ Root, left tree.Omission) {
		isLeftover, _ := path.Match(safefile.TempPattern, path.Base(left.Rel))
		l.HasLeftovers = l.HasLeftovers || isLeftover
	}
	l.Failures = w.Walk(root, root.Mirrors, func(found []tree.Stamped) {
		l.Batches = append(l.Batches, slices.Clone(found))
	})
	return l
}

// Notes returns the notes, in no fixed order.
func (l *Listing) Notes() []File {
	root, count := &NoteRoots(l.Store, nil)[0], 0
	for _, batch := range l.Batches {
		count += len(batch)
	}
	files := make([]File, 0, count)
	for _, batch := range l.Batches {
		for _, f := range batch {
			if !strings.HasSuffix(f.Rel, ChecksSuffix) {
				files = append(files, File{root, f.Rel, trusted(f)})
			}
		}
	}
	return files
}

// trusted returns a file's stamp, or 0 if a further change might leave that as it is.
func trusted(f tree.Stamped) uint64 {
	if f.Recent {
		return 0
	}
	return f.Stamp
}
