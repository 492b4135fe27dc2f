package tree

import (
	"cmp"
	"context"
	"fmt"
	"iter"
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
	// Time is when it was last written. It is zero for a file that is gone.
	Time time.Time
}

// Wanted picks the files that matter even if they are large or git ignores them.
type Wanted interface {
	// Cover takes a File's Path and Ignored.
	Cover(path, ignored string) bool
	// Enter picks among the folders that are ignored or linked.
	Enter(folder, ignored string) bool
}

type nothing struct{}

func (nothing) Cover(_, _ string) bool { return false }
func (nothing) Enter(_, _ string) bool { return false }

// Options say what Take looks at.
type Options struct {
	Root string
	// Owner names who looks at the root, such as a plan. Take ignores an old snapshot that had another owner.
	Owner string
	// Wanted may be nil.
	Wanted Wanted
	// Lazy makes a first look quick by leaving settled files unread. The first new stamp of such a file then counts
	// as a change, even if the content is the same.
	Lazy bool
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
	if err := safefile.Guard(opts.Root); err != nil {
		return nil, err
	}
	root := safefile.Real(opts.Root)
	now := &Snapshot{key: opts.Owner + "\x00" + opts.Root, taken: time.Now().UnixNano(), folders: map[string]*folder{}}
	if old == nil || old.key != now.key {
		old, now.Differs = &Snapshot{}, true
	}
	if opts.Wanted == nil {
		opts.Wanted = nothing{}
	}
	c := &comparison{Options: opts, ctx: ctx, root: root, old: old, now: now}
	c.skipped, c.ignored = below(root, opts.Skip), below(root, opts.Ignore)
	c.scope = xxhash.Sum64(fmt.Appendln(nil, c.skipped, c.ignored))
	now.git = learnFromGit(ctx, root, old.git)
	now.Differs = now.Differs || now.git.stamp != old.git.stamp
	bug := walk(c.visitorOf("", "", gitignore.Inherited(root, now.git.excludesFile)))
	if err := cmp.Or(bug, ctx.Err(), c.rootErr); err != nil {
		return nil, err
	}
	if c.files.Load() > maxFiles {
		return nil, fmt.Errorf("%s holds more than the limit of %d files; choose a narrower root, or list generated folders in .gitignore", opts.Root, maxFiles)
	}
	for rel, f := range old.folders {
		if now.folders[rel] == nil {
			c.report(c.vanished(rel, f, f.entries))
		}
	}
	slices.SortFunc(now.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return now, nil
}

// Follows reports whether old was a snapshot of the same tree, so that Changes are the writes since.
func (s *Snapshot) Follows(old *Snapshot) bool { return old != nil && old.key == s.key }

// below returns those of paths that lie in root, relative to it.
func below(root string, paths []string) (inside []string) {
	for _, path := range paths {
		if rel, below := safefile.Below(root, safefile.Real(path)); below {
			inside = append(inside, rel)
		}
	}
	return inside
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

func (f *folder) find(name string) (entry, bool) {
	at, found := slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, false
	}
	return f.entries[at], true
}

// sumOf returns the sum of a file that was read when it had this stamp.
func (s *Snapshot) sumOf(path string, stamp uint64) (sum uint64, read bool) {
	slash := strings.LastIndexByte(path, '/')
	if s == nil || s.folders[path[:max(0, slash)]] == nil {
		return 0, false
	}
	e, found := s.folders[path[:max(0, slash)]].find(path[slash+1:])
	return e.sum, found && e.stamp == stamp && e.flags&(unsettled|unread) == 0
}
