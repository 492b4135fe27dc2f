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

// brought is what git tracks of the files that belong to one machine. A clone or a pull has brought them from another.
type brought struct {
	// Stamp is that of git's index when git was asked.
	Stamp uint64
	// Local are the entries of local/, with "" for the folder itself, as when it is a link.
	Local []string
	State bool
}

// avoidBrought keeps this machine's files in the repository's own folder, where their usual place is taken.
func (ws *Workspace) avoidBrought() {
	dir := safefile.Real(ws.Dir)
	top := gitdir.Top(dir)
	if ws.Scope == records.UserStore || top == "" {
		return
	}
	if !safefile.Exists(ws.Path(records.LocalFolder)) && !safefile.Exists(ws.Path(StateFile)) {
		return
	}
	own := gitdir.Own(top)
	found := askWhatWasBrought(dir, filepath.Join(own, "index"))
	ws.stateWasBrought = found.State
	if len(found.Local) > 0 {
		rel, _ := safefile.Below(top, dir)
		ws.Store = ws.Avoiding(found.Local, filepath.Join(own, "fieldnotes", shortHash(rel)))
	}
}

// askWhatWasBrought runs git only if its index has changed, since every hook comes here.
func askWhatWasBrought(store, gitIndex string) (found brought) {
	index, err := tree.Stat(gitIndex)
	if err != nil {
		return brought{} // a new repository tracks nothing
	}
	cache := cacheFile(shortHash(store) + ".tracked")
	if data, err := safefile.Read(cache); err == nil && json.Unmarshal(data, &found) == nil && found.Stamp == index.Stamp {
		return found
	}
	tracked, err := git.Tracked(context.Background(), store, records.LocalFolder, StateFile)
	found = brought{Stamp: index.Stamp}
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
