package workspace

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// trackedLocal lists the files that should belong to one machine, but that git tracks. They may have come
// from a stranger, with a clone or a pull.
type trackedLocal struct {
	// Stamp is that of git's index when git was asked.
	Stamp uint64
	// Local are the entries of local/, with "" for the folder itself, as when it is a link.
	Local []string
	State bool
}

// avoidTracked leaves alone the entries of local/ that git tracks, and keeps this machine's own under .git.
func (ws *Workspace) avoidTracked() {
	dir := safefile.Real(ws.Dir)
	top := gitdir.Top(dir)
	if ws.Scope == records.UserStore || top == "" {
		return
	}
	if !safefile.Exists(ws.Path(records.LocalFolder)) && !safefile.Exists(ws.Path(StateFile)) {
		return
	}
	own := gitdir.Own(top)
	found := askWhatIsTracked(dir, filepath.Join(own, "index"))
	ws.stateIsTracked = found.State
	if len(found.Local) > 0 {
		rel, _ := safefile.Below(top, dir)
		ws.Store = ws.Avoiding(found.Local, filepath.Join(own, "fieldnotes", shortHash(rel)))
	}
}

// askWhatIsTracked runs git only if its index has changed, since every hook comes here.
func askWhatIsTracked(store, gitIndex string) (found trackedLocal) {
	index, err := tree.Stat(gitIndex)
	if err != nil {
		return trackedLocal{} // a new repository tracks nothing
	}
	cache := cacheFile(shortHash(store) + ".tracked")
	if data, err := safefile.Read(cache); err == nil && json.Unmarshal(data, &found) == nil && found.Stamp == index.Stamp {
		return found
	}
	tracked, err := git.Tracked(context.Background(), store, records.LocalFolder, StateFile)
	found = trackedLocal{Stamp: index.Stamp}
	for _, name := range tracked {
		first, rest, _ := strings.Cut(name, "/")
		entry, _, _ := strings.Cut(rest, "/")
		if strings.EqualFold(first, StateFile) {
			found.State = true
		} else if !slices.Contains(found.Local, entry) {
			found.Local = append(found.Local, entry)
		}
	}
	if err == nil && cache != "" {
		data, _ := json.Marshal(found)                        // plain values always encode
		_ = safefile.ReplacePrivate(cache, data, time.Time{}) // without it, git is asked again
	}
	return found
}
