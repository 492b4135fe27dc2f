package scan

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// The system tells nothing of a write through a memory map, or through a hard link that is newer than the last
	// stat. So a watch is used only where a full look is slow, and all is looked at again now and then.
	fewestWatched = 1000
	longestTrust  = 5 * time.Minute

	// markerTime is how long a marker may take before the watch is given up for a full look.
	markerTime = 2 * time.Second
)

// Watch lets a long-lived process learn from the system which files have changed. A walk still opens every folder,
// follows every link and applies every rule; all that it is spared is the listing and the stat of plain files. On any
// doubt the Watch forgets what it knows. The zero value is ready for use, and nil watches nothing.
type Watch struct {
	mu      sync.Mutex
	events  *fsnotify.Watcher
	started time.Time
	folders map[string]*listing // by real path
	// paths gives each watched folder's path by its identity, since the system reports a folder under one path only.
	paths map[identity]string
	// found counts the files of the current look, and few says that the last one had too few to watch.
	found int
	few   bool
}

// Look runs walks, which must together visit each folder at most once. They see every change that was complete
// before the call.
func (w *Watch) Look(walks func()) {
	if w == nil {
		walks()
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events != nil && (time.Since(w.started) > longestTrust || w.catchUp() != nil) {
		w.forget()
	}
	sound := false
	defer func() {
		if !sound {
			w.forget()
		}
	}()
	w.found = 0
	walks()
	w.few = w.found < fewestWatched
	sound = !w.few
	for _, folder := range w.folders {
		sound, folder.visited = sound && folder.visited && !folder.spoilt, false
	}
}

func (w *Watch) forget() {
	if events := w.events; events != nil {
		go func() { _ = events.Close() }() // the system takes its time over this
	}
	w.events, w.folders, w.paths = nil, nil, nil
}

var errLost = errors.New("changes may have been missed")

// catchUp takes in the changes so far. All events come through one queue, so once the removal of a marker has
// arrived, so has everything before it. Nothing reads the queue in between; if it overflows, the system says so.
func (w *Watch) catchUp() error {
	marker, err := os.MkdirTemp("", "fieldnotes-marker-")
	if err != nil {
		return err
	}
	marker = filepath.Clean(marker)
	if err := errors.Join(w.events.Add(marker), os.Remove(marker)); err != nil {
		return err
	}
	for late := time.After(markerTime); ; {
		select {
		case <-late:
			return errLost
		case err := <-w.events.Errors:
			return errors.Join(errLost, err)
		case event := <-w.events.Events:
			if event.Name == marker && event.Has(fsnotify.Remove) {
				// The watch of a folder ends when that is moved, removed or unmounted.
				if len(w.events.WatchList()) != len(w.folders) {
					return errLost
				}
				return nil
			}
			w.folders[filepath.Dir(event.Name)].lookAgain(filepath.Base(event.Name))
		}
	}
}

// listing returns what is remembered of an open folder, or nil if it cannot be watched, and the way to read the
// entries that this does not cover.
func (w *Watch) listing(dir *os.File, seen view) (*listing, entryReader) {
	if w == nil || w.few {
		return nil, dir.ReadDir
	}
	info, err := statIn(dir)(".")
	if err != nil {
		return nil, dir.ReadDir
	}
	path, id := dir.Name(), identity{info.device, info.inode}
	known := w.folders[path]
	switch {
	case known != nil && known.identity == id && known.view == seen:
		known.visited = true
		return known, known.changes(path)
	case known != nil && known.identity != id, known == nil && !w.add(dir, id):
		return nil, dir.ReadDir
	}
	w.folders[path] = newListing(id, seen)
	return w.folders[path], dir.ReadDir
}

// add starts to watch a folder, which must happen before it is listed.
func (w *Watch) add(dir *os.File, id identity) bool {
	if w.paths[id] != "" || !tellsOfChanges(dir) {
		return false
	}
	if w.events == nil {
		events, err := fsnotify.NewWatcher()
		if err != nil {
			return false
		}
		w.events, w.started, w.folders, w.paths = events, time.Now(), map[string]*listing{}, map[identity]string{}
	}
	if w.events.Add(dir.Name()) != nil {
		return false
	}
	w.paths[id] = dir.Name()
	return true
}
