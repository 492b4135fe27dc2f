package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"fieldnotes/exporter"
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
	// failureRules remembers those of each open store and folder, since `learn` asks about every command.
	failureRules *sync.Map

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
	user.failureRules = new(sync.Map)
	user.configured = user.dir != ""
	if !user.configured {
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
	other.Scope, other.user.joined, other.user.damage = other.scope(), nil, nil
	other.Store, other.stateIsTracked = exporter.Store{Dir: dir, ReadOnly: ws.ReadOnly}, false
	other.avoidTracked()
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

// Stores are the stores that a caller reaches from an open one: itself, the user's own, and that of a git worktree's
// main checkout. They say which one a thing belongs to.
type Stores struct{ here *Workspace }

// Stores returns the stores that are reached from this one, for the same caller.
func (ws *Workspace) Stores() Stores { return Stores{ws} }

// User returns the user's own store for writing, whether or not it is searched from here. That may be the open one.
// Its folder need not exist yet.
func (s Stores) User() (*Workspace, error) {
	ws := s.here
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
func (s Stores) Joined() *Workspace { return s.here.user.joined }

// JoinedInclude returns what the joined store includes and the open one does not.
func (s Stores) JoinedInclude() []string {
	return slices.DeleteFunc(slices.Clone(s.Joined().Settings.Include), func(path string) bool {
		return slices.Contains(s.here.Settings.Include, path)
	})
}

// ShowsJoined is for an operation that is about to answer from the joined store. It is false if there is none or the
// caller may not see it, and tells the user of any trouble with it. A store that has never been needed is no trouble.
func (s Stores) ShowsJoined() bool {
	ws := s.here
	if ws.user.joined == nil || ws.user.withheld {
		return false
	}
	if err := ws.user.joined.Readable(); err != nil {
		ws.Warnf("your own notes cannot be read: %v", err)
	} else if ws.user.damage != nil {
		ws.Warnf("your own notes are searched without their settings: %v", ws.user.damage)
	}
	return true
}

// NoteRoots returns those of the open store, followed by those of the joined one if the caller may see it.
func (s Stores) NoteRoots() []records.Root {
	roots := s.here.NoteRoots()
	if s.ShowsJoined() {
		roots = append(roots, records.JoinedRoots(s.Joined().Dir, s.JoinedInclude())...)
	}
	return roots
}

// Holder returns the store that a hit's or a note's store names.
func (s Stores) Holder(store string) *Workspace {
	if store == records.UserStore && s.Joined() != nil {
		return s.Joined()
	}
	return s.here
}
