package scan

import (
	"io/fs"
	"os"
	"time"
)

// Folder is one open folder, for callers that choose their own way through a tree.
type Folder struct {
	// Entries are all that it holds, hidden ones too, in no fixed order.
	Entries []fs.DirEntry

	dir  *os.File
	stat func(name string) (fileInfo, error)
	now  time.Time
}

// OpenFolder lists a folder. Close it after the last Stat.
func OpenFolder(path string) (*Folder, error) {
	dir, err := openDir(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir, stat: statIn(dir), now: time.Now()}
	if f.Entries, err = dir.ReadDir(-1); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Stat returns the File for one of the entries, with an empty Rel, and its change time in
// nanoseconds since 1970.
func (f *Folder) Stat(name string) (file File, changed int64, err error) {
	info, err := f.stat(name)
	return File{Stamp: info.stamp(), Recent: info.recent(f.now)}, info.changed, err
}

// Close releases the folder.
func (f *Folder) Close() { _ = f.dir.Close() }
