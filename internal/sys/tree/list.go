package tree

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"fieldnotes/internal/sys/gitignore"
	"fieldnotes/internal/sys/safefile"
)

// Stamped is a regular file that List found.
type Stamped struct {
	// Rel is the path below the root, with forward slashes.
	Rel string
	// Stamp digests size, modification time, change time and inode.
	Stamp uint64
	// Recent says that the file changed within the clock's last tick, so a further change
	// might leave Stamp as it is.
	Recent bool
}

// Failure is a file or folder that is there but cannot be read.
type Failure struct {
	Rel string // "" for the root itself
	Err error
}

// ErrBrokenLink reports a symbolic link whose target cannot be reached.
var ErrBrokenLink = errors.New("a symbolic link that leads nowhere")

// Filter chooses what List visits. Hidden files and folders are always left out.
type Filter struct {
	// Want picks files by name. It must be safe for concurrent use.
	Want func(name string) bool
	// Gitignore leaves out what git ignores. The rules are read anew each time.
	Gitignore bool
	// Seen holds the real paths of the folders already listed. Share one between calls to visit each folder once.
	Seen map[string]bool
	// NamesOnly leaves out the stamps, and with them the cost of a stat for each file.
	NamesOnly bool
	// Omit, if set, is told of each thing that is left out, never concurrently.
	Omit func(Omission)
}

// Omission is a file or folder that List left out, and why.
type Omission struct {
	Rel              string
	IsFolder         bool
	Unwanted, Hidden bool
	// Rule is the one by which git ignores a thing that is neither unwanted nor hidden.
	Rule *gitignore.Rule
}

// List calls visit with the wanted files below root, a batch at a time, in no fixed order and never concurrently.
// visit must not keep the slice. Links are followed if safefile.Guard allows it;
// pipes and devices are left out, unopened.
func List(root string, filter Filter, visit func([]Stamped)) []Failure {
	l := &lister{Filter: filter, root: root, now: time.Now(), visit: visit}
	if l.Seen == nil {
		l.Seen = map[string]bool{}
	}
	top := &listedFolder{lister: l}
	if filter.Gitignore {
		top.ignoring = gitignore.At(root)
	}
	for l.links = []*listedFolder{top}; len(l.links) > 0; {
		next := l.links[0]
		l.links = l.links[1:]
		resolved, err := filepath.EvalSymlinks(filepath.Join(root, next.rel))
		if err == nil {
			err = safefile.Guard(filepath.Join(root, next.rel))
		}
		if err == nil {
			next.resolved = resolved
			err = walk(next)
		}
		l.fail(next.rel, err)
		slices.SortFunc(l.links, func(a, b *listedFolder) int { return strings.Compare(a.rel, b.rel) })
	}
	slices.SortFunc(l.failures, func(a, b Failure) int { return strings.Compare(a.Rel, b.Rel) })
	return l.failures
}

type lister struct {
	Filter
	root  string
	now   time.Time
	visit func([]Stamped)

	mu sync.Mutex // guards Seen, the calls of visit and Omit, and all below
	// links are the linked folders. They wait, so that a folder is known by its real path if it has one.
	links    []*listedFolder
	failures []Failure
	batch    []Stamped
}

func (l *lister) locked(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func (l *lister) fail(rel string, err error) {
	if err != nil {
		l.locked(func() { l.failures = append(l.failures, Failure{rel, err}) })
	}
}

// listedFolder is List's visitor.
type listedFolder struct {
	*lister
	rel, resolved string
	ignoring      *gitignore.Folder // nil ignores nothing
	named         []Stamped         // the files that need no stat
}

func (f *listedFolder) begin() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.Seen[f.resolved] {
		return ""
	}
	f.Seen[f.resolved] = true
	return f.resolved
}

func (f *listedFolder) choose(entry fs.DirEntry) (stat bool, inner visitor) {
	name, isFolder, isBroken := entry.Name(), entry.IsDir(), false
	isLink := entry.Type()&fs.ModeSymlink != 0 || entry.Type()&fs.ModeIrregular != 0 // as a junction is on Windows
	var refusal error
	if isLink {
		target, err := os.Stat(filepath.Join(f.resolved, name))
		// A link that leads nowhere may be a folder on a disk that is not mounted.
		isBroken = err != nil
		isFolder = isBroken && path.Ext(name) == "" || !isBroken && target.IsDir()
		refusal = safefile.Guard(filepath.Join(f.resolved, name))
	}
	switch {
	case f.omits(name, isFolder):
	case isBroken:
		f.fail(join(f.rel, name), &fs.PathError{Op: "follow", Path: name, Err: ErrBrokenLink})
	case refusal != nil:
		f.fail(join(f.rel, name), refusal)
	case isFolder && isLink:
		linked := f.below(name)
		f.locked(func() { f.links = append(f.links, linked) })
	case isFolder:
		return false, f.below(name)
	case f.NamesOnly && entry.Type().IsRegular():
		f.named = append(f.named, Stamped{Rel: join(f.rel, name)})
	default:
		return true, nil
	}
	return false, nil
}

func (f *listedFolder) omits(name string, isFolder bool) bool {
	why := Omission{IsFolder: isFolder, Unwanted: !isFolder && !f.Want(name), Hidden: name[0] == '.'}
	if !why.Unwanted && !why.Hidden {
		why.Rule = f.ignoring.Match(name, isFolder)
		if why.Rule == nil {
			return false
		}
	}
	if f.Omit != nil {
		why.Rel = join(f.rel, name)
		f.locked(func() { f.Omit(why) })
	}
	return true
}

func (f *listedFolder) below(name string) *listedFolder {
	return &listedFolder{
		lister: f.lister, rel: join(f.rel, name), resolved: filepath.Join(f.resolved, name),
		ignoring: f.ignoring.Enter(name),
	}
}

func (f *listedFolder) found(files []statted) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.batch = slices.Grow(f.batch[:0], len(files))
	for _, file := range files {
		switch {
		case errors.Is(file.err, fs.ErrNotExist): // deleted since it was listed
		case file.err != nil:
			f.failures = append(f.failures, Failure{join(f.rel, file.name), file.err})
		case file.info.regular:
			f.batch = append(f.batch, Stamped{join(f.rel, file.name), file.info.stamp(), file.info.recent(f.now)})
		}
	}
	f.visit(f.batch)
}

func (f *listedFolder) end(err error) {
	if len(f.named) > 0 {
		f.locked(func() { f.visit(f.named) })
	}
	if f.rel == "" || !errors.Is(err, fs.ErrNotExist) {
		f.fail(f.rel, err)
	}
}

// Listing is all that one List found, for a second reader that would otherwise look again at once.
type Listing struct {
	Root     string
	Batches  [][]Stamped
	Failures []Failure
	Seen     map[string]bool
}

// Replay is List, answered from the listing.
func (l *Listing) Replay(_ string, filter Filter, visit func([]Stamped)) []Failure {
	maps.Copy(filter.Seen, l.Seen)
	for _, files := range l.Batches {
		visit(files)
	}
	return l.Failures
}
