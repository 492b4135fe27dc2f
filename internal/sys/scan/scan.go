// Package scan lists the files below a folder, each with a stamp that changes when the file does.
// It is the cost of every search, so it stats in parallel and allocates little.
package scan

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// File is a regular file that was found.
type File struct {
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

// Options choose what Walk visits.
type Options struct {
	// Want picks files by name. Hidden files and folders are never offered.
	Want func(name string) bool
	// Seen holds the folders already walked. Share one between walks to visit each folder once.
	Seen map[string]bool
	// NamesOnly leaves out the stamps, and with them the cost of a stat per file.
	NamesOnly bool
	// Enter, if set, is called for each folder, after the one above it and never concurrently.
	Enter func(rel string) Sieve
	// Hidden, if set, is told each name that is passed over for its dot.
	Hidden func(name string)
	// Shortcuts need a shared Seen, and a View.
	Shortcuts
	// View must differ between two walks that could make different choices with the same rules.
	View string
}

// Shortcuts spare a walk the stat of files that cannot have changed. Each may be nil.
type Shortcuts struct {
	Watch *Watch
	// Recent stands in for the first of some walks, if that has the same root and there is no Watch.
	Recent *Outcome
}

// Outcome is all that one walk found.
type Outcome struct {
	Root     string
	Batches  [][]File
	Failures []Failure
	Seen     map[string]bool
}

// Sieve chooses among the entries of one folder.
type Sieve struct {
	// Keeps is asked about every entry, and returns false for those to pass over.
	Keeps func(name string, isFolder bool) bool
	// Rules changes whenever the answers of Keeps might.
	Rules uint64
}

// batchSize balances the hand-over between goroutines against keeping them all busy.
const batchSize = 256

// mostQueued lets a large folder be listed in one go. Go's scheduler wakes often for as long as slow calls come.
const mostQueued = 512

type walker struct {
	Options
	root    string
	now     time.Time
	batches chan batch
	links   []string // linked folders wait, so that a folder is known by its real path if it has one

	mu       sync.Mutex
	visit    func([]File)
	failures []Failure
}

type batch struct {
	dir    *os.File
	rel    string
	names  []string
	memory *listing
	done   *sync.WaitGroup
}

// Walk calls visit with the wanted files below root, a batch at a time, in no fixed order and
// never concurrently. visit must not keep or change the slice. Links are followed; pipes and devices are
// left out, unopened.
func Walk(root string, opts Options, visit func([]File)) []Failure {
	if opts.Seen == nil {
		opts.Seen = map[string]bool{}
	}
	if known := opts.Recent; known != nil && known.Root == root && len(opts.Seen) == 0 && opts.Watch == nil {
		maps.Copy(opts.Seen, known.Seen)
		for _, files := range known.Batches {
			visit(files)
		}
		return known.Failures
	}
	w := &walker{Options: opts, root: root, now: time.Now(), visit: visit, batches: make(chan batch, mostQueued)}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8) - 1 {
		workers.Go(func() {
			for b := range w.batches {
				w.stat(b)
			}
		})
	}
	for w.links = []string{""}; len(w.links) > 0; {
		rel := w.links[0]
		w.links = w.links[1:]
		if resolved, err := filepath.EvalSymlinks(filepath.Join(root, rel)); err != nil {
			w.fail(rel, err)
		} else {
			w.walk(rel, resolved)
			slices.Sort(w.links)
		}
	}
	close(w.batches)
	workers.Wait()
	slices.SortFunc(w.failures, func(a, b Failure) int { return strings.Compare(a.Rel, b.Rel) })
	return w.failures
}

func (w *walker) walk(rel, resolved string) {
	if w.Seen[resolved] {
		return
	}
	w.Seen[resolved] = true
	folders, err := w.list(rel, resolved)
	if err != nil && (rel == "" || !errors.Is(err, fs.ErrNotExist)) {
		w.fail(rel, err)
	}
	for _, name := range folders {
		w.walk(path.Join(rel, name), filepath.Join(resolved, name))
	}
}

// list hands one folder's files to the workers and returns its subfolders.
func (w *walker) list(rel, resolved string) (folders []string, err error) {
	dir, err := openDir(resolved)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	var sieve Sieve
	if w.Enter != nil {
		sieve = w.Enter(rel)
	}
	memory, read := w.Watch.listing(dir, view{w.View, rel, sieve.Rules})
	if memory != nil {
		w.report(memory.files)
	}
	var pending sync.WaitGroup
	defer w.finish(&pending)
	for {
		entries, err := read(batchSize)
		names := make([]string, 0, len(entries))
		var named []File
		for _, entry := range entries {
			if !entry.Type().IsRegular() {
				memory.lookAgain(entry.Name())
			}
			switch name := entry.Name(); {
			case sieve.Keeps != nil && !sieve.Keeps(name, mayBeFolder(resolved, entry)):
			case name[0] == '.' && w.Hidden != nil:
				w.Hidden(name)
			case name[0] == '.':
			case entry.IsDir():
				folders = append(folders, name)
			case !entry.Type().IsRegular() && w.leadsToFolder(rel, resolved, name):
			case !w.Want(name):
			case w.NamesOnly && entry.Type().IsRegular():
				named = append(named, File{Rel: join(rel, name)})
			default:
				names = append(names, name)
			}
		}
		if len(named) > 0 {
			w.report(named)
		}
		if len(names) > 0 {
			pending.Add(1)
			w.hand(batch{dir, rel, names, memory, &pending}, len(entries) == batchSize)
		}
		if errors.Is(err, io.EOF) {
			return folders, nil
		}
		if err != nil {
			memory.spoil()
			return folders, err
		}
	}
}

func join(rel, name string) string {
	if rel == "" {
		return name
	}
	return rel + "/" + name
}

// mayBeFolder follows a link. One that leads nowhere may be a folder on a disk that is not mounted.
func mayBeFolder(dir string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(dir, entry.Name()))
	if err != nil {
		return path.Ext(entry.Name()) == ""
	}
	return info.IsDir()
}

// hand gives a full batch to the workers if there is room, and otherwise does the work itself.
func (w *walker) hand(b batch, full bool) {
	if full {
		select {
		case w.batches <- b:
			return
		default:
		}
	}
	w.stat(b)
}

// finish helps with the queued batches, then waits for the rest: they need the folder open.
func (w *walker) finish(pending *sync.WaitGroup) {
	for {
		select {
		case b := <-w.batches:
			w.stat(b)
		default:
			pending.Wait()
			return
		}
	}
}

// leadsToFolder queues a link to a folder, and reports a link that leads nowhere if it could
// be a note or a folder of notes: its target may be a disk that is not mounted.
func (w *walker) leadsToFolder(rel, resolved, name string) bool {
	info, err := os.Stat(filepath.Join(resolved, name))
	switch {
	case err != nil && (w.Want(name) || path.Ext(name) == ""):
		w.fail(path.Join(rel, name), &fs.PathError{Op: "follow", Path: name, Err: ErrBrokenLink})
		return true
	case err == nil && info.IsDir():
		w.links = append(w.links, path.Join(rel, name))
		return true
	}
	return false
}

// ErrBrokenLink reports a symbolic link whose target cannot be reached.
var ErrBrokenLink = errors.New("a symbolic link that leads nowhere")

func (w *walker) stat(b batch) {
	defer b.done.Done()
	var buf [batchSize]File
	files := buf[:0]
	stat := statIn(b.dir)
	for _, name := range b.names {
		switch info, err := stat(name); {
		case errors.Is(err, fs.ErrNotExist): // deleted since it was listed
		case err != nil:
			w.fail(join(b.rel, name), err)
			b.memory.lookAgain(name)
		case info.regular:
			file := File{Rel: join(b.rel, name), Stamp: info.stamp(), Recent: info.recent(w.now)}
			files = append(files, file)
			b.memory.keep(name, file, info)
		}
	}
	w.report(files)
}

func (w *walker) report(files []File) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.Watch != nil {
		w.Watch.found += len(files)
	}
	w.visit(files)
}

func (w *walker) fail(rel string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failures = append(w.failures, Failure{rel, err})
}
