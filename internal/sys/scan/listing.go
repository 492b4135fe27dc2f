package scan

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
)

// identity tells a folder from another that has taken its path.
type identity struct{ device, inode uint64 }

// view is all that decides which of a folder's files a walk reports, and under which names.
type view struct {
	walk, rel string
	rules     uint64
}

// entryReader is (*os.File).ReadDir.
type entryReader func(count int) ([]fs.DirEntry, error)

// listing is what a Watch remembers of one folder. A nil listing remembers nothing.
type listing struct {
	identity identity
	view     view
	visited  bool

	mu sync.Mutex
	// files are those of whose changes the system tells, and places finds them by name.
	files  []File
	places map[string]int32
	// again names the entries that the next walk must look at: those that have changed, and all but plain files.
	again  map[string]bool
	spoilt bool
}

func newListing(id identity, seen view) *listing {
	return &listing{identity: id, view: seen, visited: true, places: map[string]int32{}, again: map[string]bool{}}
}

// keep remembers a file, unless it could change with no event in this folder, or its stamp is not yet to be trusted.
func (l *listing) keep(name string, file File, info fileInfo) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	// A folder that changes while it is listed may give a name twice.
	if _, twice := l.places[name]; twice || file.Recent || info.names != 1 || info.device != l.identity.device {
		l.again[name] = true
	} else {
		l.places[name], l.files = int32(len(l.files)), append(l.files, file)
	}
}

func (l *listing) lookAgain(name string) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.again[name] = true
	}
}

// spoil says that the folder could not be listed to its end.
func (l *listing) spoil() {
	if l != nil {
		l.spoilt = true
	}
}

// changes forgets the entries that must be looked at again, and returns a reader of those that are still there.
func (l *listing) changes(dir string) entryReader {
	var entries []fs.DirEntry
	end := io.EOF
	for name := range l.again {
		l.drop(name)
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		} else if !errors.Is(err, fs.ErrNotExist) {
			end = err
		}
	}
	clear(l.again)
	return func(count int) (next []fs.DirEntry, err error) {
		count = min(count, len(entries))
		if next, entries = entries[:count], entries[count:]; len(entries) == 0 {
			err = end
		}
		return next, err
	}
}

func (l *listing) drop(name string) {
	if at, known := l.places[name]; known {
		last := len(l.files) - 1
		l.files[at], l.places[path.Base(l.files[last].Rel)] = l.files[last], at
		l.files = l.files[:last]
		delete(l.places, name)
	}
}
