// Package snapshot remembers what a tree of files held, and tells what has been written since.
package snapshot

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/sys/gitignore"
	"fieldnotes/internal/sys/safefile"
)

// File is a file or a symbolic link in the tree.
type File struct {
	// Path is relative to the root, with forward slashes.
	Path string
	// Ignored is the file or the folder above it that git ignores, or "".
	Ignored string
	// Sum digests the content and whether it is executable; it is 0 for a file that is gone.
	Sum uint64
}

// Change is a file that was created, changed or deleted.
type Change struct {
	File
	// Before is the Sum that it had; 0 for a new file.
	Before uint64
}

// Wanted picks the files that matter even if they are large or git ignores them.
type Wanted interface {
	// Cover takes a File's Path and Ignored.
	Cover(path, ignored string) bool
	// Enter picks among the folders that are ignored or linked.
	Enter(folder, ignored string) bool
}

// Options say what Take looks at.
type Options struct {
	Root string
	// Owner tells apart the users of one root: another's snapshot is no earlier state.
	Owner  string
	Wanted Wanted
	// Skip holds absolute paths that are no part of the tree, and Ignore those to treat as if git
	// ignored them.
	Skip, Ignore []string
	// Only, if set, covers all the files to look at. The result is true of these alone, and must not be saved.
	Only Wanted
	// Seen may be a later snapshot than the old one. The files that it has read are not read again.
	Seen *Snapshot
}

// Snapshot is the state of a tree at one time.
type Snapshot struct {
	// Changes are the writes since the snapshot that Take was given, sorted by path.
	Changes []Change
	// Differs reports whether this snapshot is worth saving in place of that one.
	Differs bool

	key     string
	taken   int64 // nanoseconds since 1970
	git     gitFacts
	folders map[string]*folder
}

type folder struct {
	ignored string
	// rules digests all that decided which of its files are left out.
	rules   uint64
	entries []entry // sorted by name
}

type entry struct {
	name       string
	stamp, sum uint64
	flags      uint64
}

const (
	// unsettled: the stamp cannot vouch for the content, which is therefore read again.
	unsettled = 1 << iota
	// unread: the sum stands for the stamp, not the content.
	unread
	// exception: git ignores the file but not its folder, or tracks it in an ignored folder.
	exception
)

// maxFiles keeps a snapshot within the size of a file that can be read back.
const maxFiles = 250_000

// Take looks at the tree, reading only the files whose stamp differs from old, which may be nil.
// It leaves out what git ignores unless it is wanted, and never reads through a link that leaves the root.
func Take(ctx context.Context, opts Options, old *Snapshot) (*Snapshot, error) {
	root := safefile.Real(opts.Root)
	now := &Snapshot{key: opts.Owner + "\x00" + opts.Root, taken: time.Now().UnixNano(), folders: map[string]*folder{}}
	if old == nil || old.key != now.key {
		old, now.Differs = &Snapshot{}, true
	}
	w := &walker{ctx: ctx, root: root, wanted: opts.Wanted, old: old, now: now, idle: make(chan struct{}, runtime.GOMAXPROCS(0))}
	w.only, w.seen = opts.Only, opts.Seen
	w.skip, w.ignore = below(root, opts.Skip), below(root, opts.Ignore)
	w.scope = xxhash.Sum64(fmt.Appendln(nil, w.skip, w.ignore))
	now.git = learnFromGit(ctx, root, old.git)
	now.Differs = now.Differs || now.git.stamp != old.git.stamp
	w.walk("", "", gitignore.Inherited(root, now.git.excludesFile))
	w.running.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case w.err != nil:
		return nil, w.err
	case w.files.Load() > maxFiles:
		return nil, fmt.Errorf("%s holds more than the limit of %d files; choose a narrower root, or list generated folders in .gitignore", opts.Root, maxFiles)
	}
	for rel, f := range old.folders {
		if now.folders[rel] == nil {
			w.report(w.vanished(rel, f, f.entries))
		}
	}
	slices.SortFunc(now.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return now, nil
}

// below returns those of paths that lie in root, relative to it.
func below(root string, paths []string) (inside []string) {
	for _, path := range paths {
		if rel, below := safefile.Below(root, safefile.Real(path)); below {
			inside = append(inside, rel)
		}
	}
	return inside
}

// vanished returns the deletions among entries that are no longer listed. The others have only
// come to be ignored.
func (w *walker) vanished(rel string, f *folder, entries []entry) (changes []Change) {
	for _, e := range entries {
		file := f.file(rel, e)
		if info, err := os.Lstat(w.abs(file.Path)); err != nil || info.IsDir() {
			file.Sum = 0
			changes = append(changes, Change{file, e.sum})
		}
	}
	return changes
}

// Files yields every file, in no fixed order.
func (s *Snapshot) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		for rel, f := range s.folders {
			for _, e := range f.entries {
				if !yield(f.file(rel, e)) {
					return
				}
			}
		}
	}
}

// Len counts the files.
func (s *Snapshot) Len() (n int) {
	for _, f := range s.folders {
		n += len(f.entries)
	}
	return n
}

func (f *folder) file(rel string, e entry) File {
	file := File{Path: join(rel, e.name), Ignored: f.ignored, Sum: e.sum}
	switch {
	case e.flags&exception == 0:
	case f.ignored == "":
		file.Ignored = file.Path
	default:
		file.Ignored = ""
	}
	return file
}

func join(rel, name string) string {
	if rel == "" {
		return name
	}
	return rel + "/" + name
}

func (w *walker) abs(rel string) string { return filepath.Join(w.root, filepath.FromSlash(rel)) }
