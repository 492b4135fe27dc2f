// Package tree lists the files below a folder, and tells which of them have changed.
//
// Each file has a stamp, which changes when the file does. List gives the stamps to a caller that keeps them
// itself, as the index does. Take compares them with an earlier Snapshot, and reads the files whose stamps differ.
// Both go through one walk, which is the cost of every search, so it works on every core and allocates little.
package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"fieldnotes/internal/fault"
)

const (
	// batchSize balances the hand-over between goroutines against keeping them all busy.
	batchSize = 256
	// mostQueued lets a large folder be listed in one go.
	mostQueued  = 512
	mostWorkers = 8
)

// A visitor says what a walk does in one folder. The visitors of different folders run side by side.
type visitor interface {
	// begin returns the folder's full path, or "" to pass it over.
	begin() string
	// choose is asked about each entry in turn: whether to stat it, and who visits it as a folder.
	choose(entry fs.DirEntry) (stat bool, inner visitor)
	// found receives the chosen files in batches, which run side by side with each other and with choose.
	found(files []statted)
	// end is called last, with what kept the folder from being listed to its end.
	end(err error)
}

// statted is the outcome of one stat, which follows a link.
type statted struct {
	name string
	info fileInfo
	err  error
}

// walker shares out folders, and batches of files within a large folder.
type walker struct {
	tasks      chan func()
	unfinished atomic.Int64
	hire       sync.Once
	bug        atomic.Pointer[error]
}

// walk visits a folder and those that its visitor chooses below it. It fails only on a bug in a visitor.
func walk(top visitor) error {
	w := &walker{tasks: make(chan func(), mostQueued)}
	w.unfinished.Store(1)
	w.run(func() { w.visit(top) })
	w.work()
	if bug := w.bug.Load(); bug != nil {
		return *bug
	}
	return nil
}

// share queues a task if there is room, and otherwise runs it.
func (w *walker) share(task func()) {
	w.hire.Do(func() {
		for range min(runtime.GOMAXPROCS(0), mostWorkers) - 1 {
			go w.work()
		}
	})
	w.unfinished.Add(1)
	select {
	case w.tasks <- task:
	default:
		w.run(task)
	}
}

func (w *walker) work() {
	for task := range w.tasks {
		w.run(task)
	}
}

func (w *walker) run(task func()) {
	var bug error
	defer func() {
		if bug != nil {
			w.bug.Store(&bug)
		}
		if w.unfinished.Add(-1) == 0 {
			close(w.tasks)
		}
	}()
	defer fault.Recover(&bug)
	task()
}

// openFolder stays open until its listing and each of its batches have ended.
type openFolder struct {
	visitor
	dir   *os.File
	users atomic.Int32
	err   error
}

func (w *walker) visit(v visitor) {
	path := v.begin()
	if path == "" {
		return
	}
	dir, err := openDir(path)
	if err != nil {
		v.end(err)
		return
	}
	for _, inner := range w.list(&openFolder{visitor: v, dir: dir}) {
		w.share(func() { w.visit(inner) })
	}
}

func (w *walker) list(f *openFolder) (folders []visitor) {
	f.users.Add(1)
	defer f.release()
	for {
		entries, err := f.dir.ReadDir(batchSize)
		names := make([]string, 0, len(entries))
		for _, entry := range entries {
			stat, inner := f.choose(entry)
			if stat {
				names = append(names, entry.Name())
			}
			if inner != nil {
				folders = append(folders, inner)
			}
		}
		f.users.Add(1)
		if len(entries) == batchSize && len(names) > 0 {
			w.share(func() { f.stat(names) })
		} else {
			f.stat(names)
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				f.err = err
			}
			return folders
		}
	}
}

var batches = sync.Pool{New: func() any { return new([batchSize]statted) }}

func (f *openFolder) stat(names []string) {
	defer f.release()
	if len(names) == 0 {
		return
	}
	files, stat := batches.Get().(*[batchSize]statted), statIn(f.dir)
	defer batches.Put(files)
	for i, name := range names {
		info, err := stat(name)
		files[i] = statted{name, info, err}
	}
	f.found(files[:len(names)])
}

func (f *openFolder) release() {
	if f.users.Add(-1) == 0 {
		f.dir.Close()
		f.end(f.err)
	}
}

func join(rel, name string) string {
	if rel == "" {
		return name
	}
	return rel + "/" + name
}
