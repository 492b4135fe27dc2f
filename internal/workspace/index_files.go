package workspace

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// The caches that lie beside the index have its name, and then one of these.
const (
	// SoundSuffix is for the stamp that the index had when it last passed a full check.
	SoundSuffix = ".sound"
	// StartedSuffix is for the file that says when a hook last started a refresh.
	StartedSuffix = ".started"
)

// PatchWatchFile holds the last look at the patched files. Its name depends on the trees, since git worktrees may
// share a store. It is "" if there is nothing to watch.
func (ws *Workspace) PatchWatchFile() string {
	dirs := ws.Settings.TreeDirs()
	if dirs == nil || ws.IndexFile == "" {
		return ""
	}
	return fmt.Sprintf("%s.%.4x.patched", ws.IndexFile, sha256.Sum256([]byte(strings.Join(dirs, "\n"))))
}

// IndexFiles returns the index and all that is written beside it, which may not exist yet.
func (ws *Workspace) IndexFiles() (paths []string) {
	if ws.IndexFile == "" {
		return nil
	}
	for _, suffix := range []string{"", "-journal", ".lock", SoundSuffix, StartedSuffix} {
		paths = append(paths, ws.IndexFile+suffix)
	}
	if file := ws.PatchWatchFile(); file != "" {
		paths = append(paths, file)
	}
	return paths
}
