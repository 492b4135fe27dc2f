package tree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/gitignore"
)

// comparison is one run of Take.
type comparison struct {
	Options
	ctx  context.Context
	root string // without links
	// skipped and ignored are Skip and Ignore, relative to the root, and scope digests them.
	skipped, ignored []string
	scope            uint64
	old, now         *Snapshot
	files            atomic.Int64
	rootErr          error

	mu sync.Mutex // guards now
}

func (c *comparison) abs(rel string) string { return filepath.Join(c.root, filepath.FromSlash(rel)) }

// report notes that the tree differs from the old snapshot, if only in its stamps.
func (c *comparison) report(changes []Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now.Changes, c.now.Differs = append(c.now.Changes, changes...), true
}

// comparedFolder is Take's visitor.
type comparedFolder struct {
	*comparison
	rel           string
	rules         *gitignore.Rules
	before, after *folder
	// sameRules says that what was not ignored before is still not.
	sameRules bool

	mu sync.Mutex // guards after.entries and all below
	// exceptions are the names of the chosen files that git does not treat as it does the folder.
	exceptions map[string]bool
	changes    []Change
}

// visitorOf takes the folder at or above rel that git ignores, and the rules of the folder above.
func (c *comparison) visitorOf(rel, ignored string, rules *gitignore.Rules) visitor {
	return &comparedFolder{comparison: c, rel: rel, rules: rules, after: &folder{ignored: ignored}}
}

func (f *comparedFolder) begin() string {
	if f.ctx.Err() != nil || f.files.Load() > maxFiles {
		return ""
	}
	dir := f.abs(f.rel)
	f.rules = f.rules.WithFolder(dir, join(f.rel, ""))
	f.after.rules = f.scope + f.rules.Digest()
	f.before = f.old.folders[f.rel]
	if f.before == nil {
		f.before = &folder{}
	}
	f.after.entries = make([]entry, 0, len(f.before.entries))
	f.sameRules = f.after.ignored == "" && f.before.ignored == "" && f.before.rules == f.after.rules
	return dir
}

func (f *comparedFolder) choose(item fs.DirEntry) (stat bool, inner visitor) {
	name := item.Name()
	old, known := f.before.find(name)
	if known && f.sameRules && old.flags&exception == 0 && item.Type().IsRegular() {
		return true, nil // nearly every file ends here, without a look at the rules
	}
	file := File{Path: join(f.rel, name), Ignored: f.after.ignored}
	if slices.Contains(f.skipped, file.Path) {
		return false, nil
	}
	if file.Ignored == "" && f.ignores(file.Path, item) {
		file.Ignored = file.Path
	}
	isLink := item.Type()&fs.ModeSymlink != 0
	switch {
	case item.IsDir():
		if file.Ignored == "" || f.Wanted.Enter(file.Path, file.Ignored) || f.now.git.tracks(file.Path+"/") {
			return false, f.visitorOf(file.Path, file.Ignored, f.rules)
		}
	case file.Ignored != "" && f.now.git.tracks(file.Path):
		file.Ignored = ""
	case isLink && f.after.ignored == "" && f.Wanted.Enter(file.Path, file.Path) && f.leadsToOwnFolder(file.Path):
		// Its files count as ignored, since they are also seen under their real paths.
		inner = f.visitorOf(file.Path, file.Path, f.rules)
	}
	if !item.Type().IsRegular() && !isLink || !f.matters(file) {
		return false, inner
	}
	if file.Ignored != f.after.ignored {
		f.except(name)
	}
	if isLink {
		f.add(f.link(name, file), old, time.Unix(0, f.now.taken))
	}
	return !isLink, inner
}

func (f *comparedFolder) ignores(rel string, item fs.DirEntry) bool {
	return item.Name() == ".git" || slices.Contains(f.ignored, rel) || f.rules.Match(rel, item.Name(), item.IsDir()) != nil
}

func (c *comparison) matters(file File) bool {
	isSought := c.Only == nil || c.Only.Cover(file.Path, file.Ignored)
	return isSought && (file.Ignored == "" || c.Wanted.Cover(file.Path, file.Ignored))
}

func (f *comparedFolder) except(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.exceptions == nil {
		f.exceptions = map[string]bool{}
	}
	f.exceptions[name] = true
}

// blank returns a chosen file's entry with nothing known of its content.
func (f *comparedFolder) blank(name string) entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.exceptions[name] {
		return entry{name: name, flags: exception}
	}
	return entry{name: name}
}

func (f *comparedFolder) found(files []statted) {
	for _, stat := range files {
		if stat.err != nil || f.ctx.Err() != nil {
			continue
		}
		old, _ := f.before.find(stat.name)
		e := f.blank(stat.name)
		e.stamp = stat.info.stamp()
		if e.stamp == old.stamp && old.flags&(unsettled|unread) == 0 {
			e.sum = old.sum
		} else if file := f.after.file(f.rel, e); f.matters(file) {
			e = f.look(e, old, file, stat.info)
		} else {
			continue
		}
		f.add(e, old, time.Unix(0, stat.info.changed))
	}
}

// look completes the entry of a file whose stamp alone does not show it to be unchanged.
func (f *comparedFolder) look(e, old entry, file File, info fileInfo) entry {
	isRecent := info.recent(time.Unix(0, f.now.taken))
	isLeftUnread := e.stamp == old.stamp && old.flags&unread != 0 || f.Lazy && f.old.key == "" && !isRecent
	read := false
	if !isLeftUnread || f.Wanted.Cover(file.Path, file.Ignored) {
		e.sum, read = f.Seen.sumOf(file.Path, e.stamp)
		if !read {
			e.sum, read = f.contentSum(file)
		}
	}
	if !read {
		e.sum = e.stamp | 1
		e.flags |= unread
	} else if isRecent {
		e.flags |= unsettled
	}
	return e
}

// add records a file, and a change if it was written since old, which is zero for a new file.
func (f *comparedFolder) add(e, old entry, changed time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.after.entries = append(f.after.entries, e)
	written := e.sum != old.sum
	switch {
	case old.name == "":
		// An ignored file that is older than the last look has only come to be wanted.
		isOld := changed.UnixNano() < f.old.taken && f.after.file(f.rel, e).Ignored != ""
		written = f.old.key != "" && !isOld
	case (old.flags|e.flags)&unread != 0:
		written = e.stamp != old.stamp
	}
	if written {
		f.changes = append(f.changes, Change{f.after.file(f.rel, e), old.sum, changed})
	}
}

// end adds the folder to the snapshot, with the changes to its files and those that are gone.
func (f *comparedFolder) end(err error) {
	if err != nil && f.rel == "" { // one closed folder must not hide the work in all the others
		f.rootErr = fault.Unreadable(f.root, err)
	}
	before, after := f.before, f.after
	if len(after.entries) == 0 {
		return // Take sees to the folders that have gone
	}
	slices.SortFunc(after.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	f.files.Add(int64(len(after.entries)))
	if !slices.Equal(after.entries, before.entries) || after.rules != before.rules {
		missing := slices.DeleteFunc(slices.Clone(before.entries), func(e entry) bool {
			_, found := after.find(e.name)
			return found
		})
		f.report(append(f.changes, f.vanished(f.rel, before, missing)...))
	}
	f.comparison.mu.Lock()
	defer f.comparison.mu.Unlock()
	f.now.folders[f.rel] = after
}

// vanished returns the deletions among entries that are no longer listed. The others have only
// come to be ignored.
func (c *comparison) vanished(rel string, f *folder, entries []entry) (changes []Change) {
	for _, e := range entries {
		file := f.file(rel, e)
		if info, err := os.Lstat(c.abs(file.Path)); err != nil || info.IsDir() {
			file.Sum = 0
			changes = append(changes, Change{File: file, Before: e.sum})
		}
	}
	return changes
}
