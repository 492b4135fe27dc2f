// Package workspace is the open store: where it is, its settings, who is working where, and its
// index. A door opens it, and hands it to every operation.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/trust"
)

// ProjectFolder is the name of a store that lives inside a project.
const ProjectFolder = trust.StoreFolder

// Options are what a door knows before the store is found. They outrank every setting. Their
// relative paths start at the process's working folder.
type Options struct {
	Dir      string
	Config   string
	CoreRoot string
	Include  []string
	ReadOnly bool
	Session  string
	// WorkDir is where the caller works, if that is not where this process does.
	WorkDir string
	// Warn receives what the user should know but that stops nothing.
	Warn func(message string)
	// Progress receives the count of files read during an import.
	Progress func(done, total int)

	// MoveIn is given the store that a git worktree used before it shared its main checkout's, if there is one.
	MoveIn func(ws, former *Workspace)

	// borrows makes a git worktree use its main checkout's store, even if it has one of its own.
	borrows bool
}

// Workspace is an open store, whose folder need not exist yet. It is safe for concurrent use, and
// needs no closing: between two operations it holds no lock.
type Workspace struct {
	// Store is the store's folder, and the only way to write in it.
	exporter.Store
	Settings Settings
	// Scope is records.UserStore for the user's own store, and records.ProjectStore for any other.
	Scope string
	// WasNamed says that a flag or the environment chose the store, which then stands alone.
	WasNamed bool
	// TreeFlags are the flags that a later command must repeat to have the same trees.
	TreeFlags []string
	// WorkDir is the caller's working folder, or "" if that is gone.
	WorkDir string
	// Session names the plan to work on. If it is empty, the working folder decides.
	Session  string
	Now      func() time.Time
	Progress func(done, total int)

	opts      Options
	mustExist bool
	user      userStore
	worktree  worktree
	warn      func(string)
	idle      *idleIndex
	secrets   *knownSecrets

	trees unsavedTrees
	// stateIsTracked says that the AI switch is not this user's own.
	stateIsTracked bool
}

var errNoDataFolder = errors.New("cannot find your data folder; set HOME, or name a store with --store DIR")

// Open picks the store and reads its settings. It does not open the index yet, and only MoveIn writes.
func Open(opts Options) (*Workspace, error) { return open(opts, new(idleIndex)) }

// Opener is Open for a server that must follow changed settings, and a store that is made after its start. Each
// call of the result reads the settings again, but the index stays open.
func Opener(opts Options) func() (*Workspace, error) {
	idle := new(idleIndex)
	return func() (*Workspace, error) { return open(opts, idle) }
}

func open(opts Options, idle *idleIndex) (*Workspace, error) {
	ws := &Workspace{
		Store:   exporter.Store{ReadOnly: opts.ReadOnly},
		WorkDir: workDir(opts.WorkDir), Session: cmp.Or(opts.Session, os.Getenv("FIELDNOTES_SESSION")),
		Now: time.Now, Progress: opts.Progress, warn: opts.Warn, idle: idle, opts: opts, secrets: new(knownSecrets),
	}
	user, err := ws.readSettings(userFile(settingsFile), false)
	if err != nil {
		return nil, err
	}
	named, err := ws.readSettings(cmp.Or(opts.Config, os.Getenv("FIELDNOTES_CONFIG")), true)
	if err != nil {
		return nil, err
	}
	flags := Settings{CoreRoot: Expand(opts.CoreRoot, "")}
	ws.user = findUserStore(flags, named, user)
	if err := ws.choose(opts.Dir); err != nil {
		return nil, err
	}
	if err := safefile.Guard(ws.Dir); err != nil {
		return nil, err
	}
	ws.avoidTracked()
	own, err := ws.readSettings(filepath.Join(ws.Dir, settingsFile), false)
	if err != nil {
		return nil, err
	}
	ws.confine(&own)
	stored := merge(named, own, user)
	if err := ws.settleTree(opts, &stored); err != nil {
		return nil, err
	}
	ws.Settings = merge(flags, stored)
	ws.join()
	var flagInclude []string
	for _, dir := range opts.Include {
		dir = Expand(dir, "")
		if err := safefile.Guard(dir); err != nil {
			return nil, err
		}
		if info, err := os.Stat(dir); err != nil || (!info.IsDir() && !info.Mode().IsRegular()) {
			return nil, fault.NotFound("--include %s: there is no such folder or file; check the path", dir)
		}
		if !slices.Contains(ws.Settings.Include, dir) {
			flagInclude = append(flagInclude, dir)
			ws.Settings.Include = append(ws.Settings.Include, dir)
		}
	}
	ws.IndexFile = ws.indexFile(flagInclude)
	if former := ws.former(); former != nil && opts.MoveIn != nil {
		opts.MoveIn(ws, former)
	}
	return ws, nil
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

// WithSession returns the same workspace for another session, or for its own if session is empty.
func (ws *Workspace) WithSession(session string) *Workspace {
	other := *ws
	other.Session = cmp.Or(session, ws.Session)
	return &other
}

// Named returns the store that the flag or the environment names, if one does.
func Named(flag string) string {
	return cmp.Or(flag, os.Getenv("FIELDNOTES_STORE_DIR"), os.Getenv("FIELD_NOTES_DIR"))
}

func (ws *Workspace) choose(flag string) error {
	ws.WasNamed = Named(flag) != ""
	ws.Dir, ws.mustExist = Expand(Named(flag), ""), true
	if !ws.WasNamed {
		ws.Dir = ws.projectStore()
	}
	if ws.Dir == "" {
		ws.Dir, ws.mustExist = ws.user.dir, ws.user.configured
	}
	if ws.Dir == "" {
		return errNoDataFolder
	}
	ws.Scope = ws.scope()
	return nil
}

// Exists reports whether the store's folder is there.
func (ws *Workspace) Exists() bool { return safefile.IsDir(ws.Dir) }

// Readable fails if the user named a store that is not there, which must never pass for an empty one.
func (ws *Workspace) Readable() error {
	info, err := os.Stat(ws.Dir)
	switch {
	case err == nil && info.IsDir(), errors.Is(err, fs.ErrNotExist) && !ws.mustExist:
		return nil
	case err == nil:
		return fault.NotFound("the store %s is a file, not a folder; name the folder that holds notes/", ws.Dir)
	case errors.Is(err, fs.ErrNotExist):
		return fault.NotFound("the store %s does not exist; check the path, or create it with `fieldnotes init`",
			ws.Dir)
	}
	return fault.NotFound("cannot reach the store %s: %v; check the path and its permissions", ws.Dir, fault.Cause(err))
}

// Warnf tells the user something that stops nothing.
func (ws *Workspace) Warnf(format string, args ...any) {
	if ws.warn != nil {
		ws.warn(fmt.Sprintf(format, args...))
	}
}
