package snapshot

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/gitignore"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/scan"
)

// largeFile is the size above which only wanted files are read; the stamp stands for the others.
const largeFile = 1 << 20

type walker struct {
	ctx      context.Context
	root     string
	skip     []string
	ignore   []string
	scope    uint64 // digests skip and ignore
	wanted   Wanted
	old, now *Snapshot
	idle     chan struct{} // holds a token for each goroutine at work
	running  sync.WaitGroup
	files    atomic.Int64

	// These two may be nil.
	only Wanted
	seen *Snapshot

	mu  sync.Mutex // guards now and err
	err error
}

// walk records one folder and all below it. ignored is the folder at or above it that git ignores.
func (w *walker) walk(rel, ignored string, rules *gitignore.Rules) {
	if w.ctx.Err() != nil || w.files.Load() > maxFiles {
		return
	}
	dir, err := scan.OpenFolder(w.abs(rel))
	if err != nil {
		if rel == "" { // one closed folder must not hide the work in all the others
			w.fail(fault.Unreadable(w.root, err))
		}
		return
	}
	rules = w.rulesIn(rel, dir.Entries, rules)
	inner := w.record(rel, ignored, dir, rules)
	dir.Close()
	for _, next := range inner {
		select {
		case w.idle <- struct{}{}:
			w.running.Go(func() {
				var bug error
				defer func() { <-w.idle; w.fail(bug) }()
				defer fault.Recover(&bug)
				w.walk(next.Path, next.Ignored, rules)
			})
		default:
			w.walk(next.Path, next.Ignored, rules)
		}
	}
}

// record compares a folder's files with the old snapshot, and returns the folders to enter.
func (w *walker) record(rel, ignored string, dir *scan.Folder, rules *gitignore.Rules) (inner []File) {
	before := w.old.folders[rel]
	if before == nil {
		before = &folder{}
	}
	now := &folder{ignored: ignored, rules: w.scope + rules.Digest(), entries: make([]entry, 0, len(dir.Entries))}
	var changes []Change
	sameRules := ignored == "" && before.ignored == "" && before.rules == now.rules
	for _, item := range dir.Entries {
		old, known := before.find(item.Name())
		// Nearly every file ends here, without a look at the rules.
		if known && sameRules && old.flags == 0 && item.Type().IsRegular() {
			if stat, _, err := dir.Stat(old.name); err == nil && stat.Stamp == old.stamp {
				now.entries = append(now.entries, old)
				continue
			}
		}
		if w.ctx.Err() != nil {
			return nil
		}
		file := File{Path: join(rel, item.Name()), Ignored: ignored}
		if slices.Contains(w.skip, file.Path) {
			continue
		}
		isIgnored := func() bool { return rules.Match(file.Path, item.Name(), item.IsDir()) != nil }
		if ignored == "" && (item.Name() == ".git" || slices.Contains(w.ignore, file.Path) || isIgnored()) {
			file.Ignored = file.Path
		}
		isLink := item.Type()&fs.ModeSymlink != 0
		switch {
		case item.IsDir() && (file.Ignored == "" || w.wanted.Enter(file.Path, file.Ignored) || w.now.git.tracks(file.Path+"/")):
			inner = append(inner, file)
		case file.Ignored != "" && w.now.git.tracks(file.Path):
			file.Ignored = ""
		case isLink && ignored == "" && w.wanted.Enter(file.Path, file.Path) && w.leadsToOwnFolder(rel, file.Path):
			// Its files count as ignored, since they are also seen under their real paths.
			inner = append(inner, File{Path: file.Path, Ignored: file.Path})
		}
		if !item.Type().IsRegular() && !isLink || file.Ignored != "" && !w.wanted.Cover(file.Path, file.Ignored) {
			continue
		}
		if w.only != nil && !w.only.Cover(file.Path, file.Ignored) {
			continue
		}
		if e, written, there := w.look(dir, item, file, old); there {
			if file.Ignored != ignored {
				e.flags |= exception
			}
			if now.entries, file.Sum = append(now.entries, e), e.sum; written {
				changes = append(changes, Change{file, old.sum})
			}
		}
	}
	w.keep(rel, before, now, changes)
	return inner
}

// keep adds a folder to the snapshot, with the changes to its files and those that are gone.
func (w *walker) keep(rel string, before, now *folder, changes []Change) {
	slices.SortFunc(now.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	w.files.Add(int64(len(now.entries)))
	if !slices.Equal(now.entries, before.entries) || len(now.entries) > 0 && now.rules != before.rules {
		missing := slices.DeleteFunc(slices.Clone(before.entries), func(e entry) bool { _, found := now.find(e.name); return found })
		w.report(append(changes, w.vanished(rel, before, missing)...))
	}
	if len(now.entries) > 0 {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.now.folders[rel] = now
	}
}

func (f *folder) find(name string) (entry, bool) {
	at, found := slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, false
	}
	return f.entries[at], true
}

// look returns a file's entry, and whether it was written since old, which is zero for a new file.
func (w *walker) look(dir *scan.Folder, item fs.DirEntry, file File, old entry) (e entry, written, there bool) {
	e = entry{name: item.Name()}
	changed := w.now.taken
	if item.Type().IsRegular() {
		var stat scan.File
		var err error
		if stat, changed, err = dir.Stat(e.name); err != nil {
			return e, false, false
		}
		e.stamp = stat.Stamp
		wantsReading := old.flags&unread != 0 && w.wanted.Cover(file.Path, file.Ignored)
		if e.stamp == old.stamp && old.flags&unsettled == 0 && !wantsReading {
			e.sum, e.flags = old.sum, old.flags&unread
			return e, false, true
		}
		var read bool
		if e.sum, read = w.seen.sumOf(file.Path, e.stamp); !read {
			e.sum, read = w.contentSum(w.abs(file.Path), file)
		}
		if !read {
			e.sum, e.flags = e.stamp|1, unread
		} else if stat.Recent {
			e.flags = unsettled
		}
	} else {
		e = w.link(e.name, file)
	}
	switch {
	case old.name == "":
		// An ignored file that is older than the last look has only come to be wanted.
		written = w.old.key != "" && (file.Ignored == "" || changed >= w.old.taken)
	case (old.flags|e.flags)&unread != 0:
		written = e.stamp != old.stamp
	default:
		written = e.sum != old.sum
	}
	return e, written, true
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

// stoppable ends the reading of a huge file when its context ends.
type stoppable struct {
	ctx context.Context
	io.Reader
}

func (s stoppable) Read(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Reader.Read(data)
}

func (w *walker) contentSum(path string, file File) (sum uint64, read bool) {
	source, info, err := safefile.Open(path)
	if err != nil {
		return 0, false
	}
	defer source.Close()
	if info.Size() > largeFile && !w.wanted.Cover(file.Path, file.Ignored) {
		return 0, false
	}
	digest := xxhash.NewWithSeed(uint64(info.Mode() & 0o100))
	// The limit sizes the buffer, and ends the reading of a file that keeps growing.
	_, err = io.Copy(digest, io.LimitReader(stoppable{w.ctx, source}, info.Size()))
	return digest.Sum64() | 1, err == nil
}

// link returns the entry of a link. Where it points is its stamp; a wanted link to a file in the
// tree has that file's content too.
func (w *walker) link(name string, file File) entry {
	path := w.abs(file.Path)
	target, _ := os.Readlink(path)
	stamp := xxhash.Sum64String(target)
	if w.wanted.Cover(file.Path, file.Ignored) && safefile.Within(w.root, path) {
		if content, read := w.contentSum(path, file); read {
			return entry{name, stamp, (stamp + content) | 1, 0}
		}
	}
	return entry{name, stamp, stamp | 1, unread}
}

// leadsToOwnFolder reports whether a link leads to a folder in the tree that is not above it.
func (w *walker) leadsToOwnFolder(rel, link string) bool {
	info, err := os.Stat(w.abs(link))
	return err == nil && info.IsDir() && safefile.Within(w.root, w.abs(link)) && !safefile.Within(w.abs(link), w.abs(rel))
}

// report notes that the tree differs from the old snapshot, if only in its stamps.
func (w *walker) report(changes []Change) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.now.Changes, w.now.Differs = append(w.now.Changes, changes...), true
}

func (w *walker) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = err
	}
}

func (w *walker) rulesIn(rel string, entries []fs.DirEntry, rules *gitignore.Rules) *gitignore.Rules {
	for _, item := range entries {
		if item.Name() == gitignore.FileName && item.Type().IsRegular() {
			return rules.With(w.abs(join(rel, gitignore.FileName)), join(rel, ""), "")
		}
	}
	return rules
}
