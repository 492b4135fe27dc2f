package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// userStore is what is known of the user's own store, which serves every project.
type userStore struct {
	// dir is empty if the user has no data folder.
	dir string
	// configured says that a setting names dir, which must then be there.
	configured bool
	// flags, named and general are the layers of settings that are not a store's own. No project has a say in them.
	flags, named, general Settings

	// joined is the open store, if it is searched beside a project's. damage is what kept its settings from
	// being read.
	joined *Workspace
	damage error
	// withheld keeps the joined store from the caller. It stays in the index, which other callers share.
	withheld bool
	forAgent bool
}

func findUserStore(flags, named, general Settings) userStore {
	user := userStore{dir: cmp.Or(named.storeDir, general.storeDir), flags: flags, named: named, general: general}
	if user.configured = user.dir != ""; !user.configured {
		if data, err := userDataDir(); err == nil {
			user.dir = filepath.Join(data, "fieldnotes")
		}
	}
	return user
}

// openOther opens another store for the same caller. The result is usable even with an error, which is about that
// store's own settings.
func (ws *Workspace) openOther(dir string, flags Settings) (*Workspace, error) {
	other := *ws
	other.Dir, other.mustExist, other.idle, other.worktree = dir, ws.user.configured, new(idleIndex), worktree{}
	other.Scope, other.user.joined, other.user.damage, other.watch = other.scope(), nil, nil, nil
	own, err := other.readSettings(filepath.Join(dir, settingsFile), false)
	if err != nil {
		own = Settings{}
	}
	other.confine(&own)
	other.Settings = merge(flags, ws.user.named, own, ws.user.general)
	other.IndexFile = other.indexFile(nil)
	return &other, err
}

// join lets the user's store be searched beside this one. The flags are not passed on: --core-root names the
// project's tree, in which another store's patch would seem to be missing.
func (ws *Workspace) join() {
	wanted := ws.Settings.userStore == nil || *ws.Settings.userStore
	if wanted && !ws.WasNamed && ws.Scope == records.ProjectStore && ws.user.dir != "" {
		ws.user.joined, ws.user.damage = ws.openOther(ws.user.dir, Settings{})
	}
}

func (ws *Workspace) scope() string {
	if ws.Dir == ws.user.dir || ws.user.dir != "" && safefile.Real(ws.Dir) == safefile.Real(ws.user.dir) {
		return records.UserStore
	}
	return records.ProjectStore
}

// User returns the user's own store for writing, whether or not it is searched from here. That may be ws itself.
// Its folder need not exist yet.
func (ws *Workspace) User() (*Workspace, error) {
	if ws.Scope == records.UserStore {
		return ws, nil
	}
	if ws.user.dir == "" {
		return nil, errNoDataFolder
	}
	user, err := ws.openOther(ws.user.dir, ws.user.flags)
	if err != nil || !ws.user.forAgent {
		return user, err
	}
	on, err := user.AI()
	if err == nil && !on {
		err = fmt.Errorf("the operator has switched AI access off for %s; leave that store alone", user.Dir)
	}
	return user, err
}

// Joined returns the user's store if it shares this project's index, and otherwise nil.
func (ws *Workspace) Joined() *Workspace { return ws.user.joined }

// JoinedInclude returns what the joined store includes and this one does not.
func (ws *Workspace) JoinedInclude() []string {
	return slices.DeleteFunc(slices.Clone(ws.user.joined.Settings.Include), func(path string) bool {
		return slices.Contains(ws.Settings.Include, path)
	})
}

// ReachableRoots is NoteRoots, followed by those of the user's store if the caller can reach that.
func (ws *Workspace) ReachableRoots() []records.Root {
	roots := ws.NoteRoots()
	if user := ws.ReachUser(); user != nil {
		roots = append(roots, records.JoinedRoots(user.Dir, ws.JoinedInclude())...)
	}
	return roots
}

// ReachUser is Joined for an operation that is about to answer from that store. It returns nil if the caller may
// not see the store, and tells the user of any trouble with it. A store that has never been needed is no trouble.
func (ws *Workspace) ReachUser() *Workspace {
	user := ws.user.joined
	if user == nil || ws.user.withheld {
		return nil
	}
	if err := user.Readable(); err != nil {
		ws.Warnf("your own notes cannot be read: %v", err)
	} else if ws.user.damage != nil {
		ws.Warnf("your own notes are searched without their settings: %v", ws.user.damage)
	}
	return user
}

// Holder returns the open store that a hit's or a note's store names.
func (ws *Workspace) Holder(store string) *Workspace {
	if store == records.UserStore && ws.user.joined != nil {
		return ws.user.joined
	}
	return ws
}

// ForAgent returns the workspace as an agent may see it: the user's store has an AI switch of its own, which
// holds in every project.
func (ws *Workspace) ForAgent() *Workspace {
	seen := *ws
	seen.user.forAgent = true
	if ws.user.joined != nil {
		on, err := ws.user.joined.AI()
		seen.user.withheld = err != nil || !on || ws.user.damage != nil
	}
	return &seen
}
