package workspace

import (
	"os"
	"path/filepath"
	"time"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

func (ws *Workspace) keepsOwnFailures() bool { return ws.WasNamed || ws.Scope == records.UserStore }

// FailuresDir returns the folder of the kept failures, which need not exist. It is in the store that
// was named, or else in the user's, so that it serves every project. It is "" for a user without a home.
func (ws *Workspace) FailuresDir() string {
	switch {
	case ws.keepsOwnFailures():
		return ws.Path(records.FailuresFolder)
	case ws.user.dir == "":
		return ""
	}
	return filepath.Join(ws.user.dir, filepath.FromSlash(records.FailuresFolder))
}

// SearchesFailures is false for a project that has cut itself off from the user's store.
func (s Stores) SearchesFailures() bool { return s.here.keepsOwnFailures() || s.Joined() != nil }

// Keeper returns the store that holds FailuresDir, with its own settings. An agent gets an error if
// that store's AI switch is off.
func (s Stores) Keeper() (*Workspace, error) {
	if s.here.keepsOwnFailures() {
		return s.here, nil
	}
	return s.User()
}

// KeepsFailure reports whether a failure of a command in dir may be kept, or any step that mends one. The open store,
// the one that would hold it and the project of dir must all allow that, and settings that cannot be read do not. For
// an agent, their AI switches count too. The folder need not exist any more.
func (s Stores) KeepsFailure(dir, command string) bool {
	ws := s.here
	if ws.ReadOnly {
		return false
	}
	key := [2]string{ws.Dir, dir}
	rules, known := ws.user.failureRules.Load(key)
	if !known {
		rules, _ = ws.user.failureRules.LoadOrStore(key, s.failureRulesIn(dir))
	}
	return rules.(failureRules).allow(ws.user.forAgent, dir, command)
}

// failureRules are what all the stores that have a say about one folder say together.
type failureRules struct {
	keep, keepForAgent bool
	ignored            ignoreList
}

func (r failureRules) allow(forAgent bool, dir, command string) bool {
	return r.keep && (r.keepForAgent || !forAgent) && !r.ignored.covers(dir, command)
}

func (s Stores) failureRulesIn(dir string) failureRules {
	there := *s.here
	there.WorkDir, there.user.forAgent, there.warn = dir, false, nil
	keeper, err := there.Stores().Keeper()
	if err != nil || s.here.Readable() != nil {
		return failureRules{}
	}
	stores := []*Workspace{s.here, keeper}
	if store := there.projectStore(); dir != "" && store != "" && store != s.here.Dir {
		project, err := there.openOther(store, Settings{})
		if err != nil {
			return failureRules{}
		}
		stores = append(stores, project)
	}
	rules := failureRules{keep: true, keepForAgent: true}
	for _, store := range stores {
		on, _ := store.AI() // a switch that cannot be read is off
		rules.keep = rules.keep && !store.Settings.NoFailures
		rules.keepForAgent = rules.keepForAgent && on
		rules.ignored = append(rules.ignored, store.Settings.ignored...)
	}
	return rules
}

// MirrorsDir holds a file with the path of each index that may have mirrored FailuresDir, or is "". It is not in the
// cache, which may be emptied while an index lies elsewhere, nor in the store, which may be read-only.
func (ws *Workspace) MirrorsDir() string {
	state, err := userDir("XDG_STATE_HOME", func() (string, error) {
		home, err := os.UserHomeDir()
		return filepath.Join(home, ".local", "state"), err
	})
	if err != nil {
		return ""
	}
	return filepath.Join(state, "fieldnotes", "indexes", shortHash(safefile.Real(ws.FailuresDir())))
}

// noteMirror lists the index at path in MirrorsDir before it is used, so that `failures forget` can empty it.
func (ws *Workspace) noteMirror(path string) {
	if !ws.Stores().SearchesFailures() || !safefile.IsDir(ws.FailuresDir()) {
		return
	}
	dir := ws.MirrorsDir()
	if note := filepath.Join(dir, shortHash(path)); dir != "" && !safefile.Exists(note) {
		_ = safefile.ReplacePrivate(note, []byte(path), time.Time{}) // a search must not fail by it
	}
}

// FailureMirrors returns the indexes that may hold text of kept failures, wherever they lie.
func (s Stores) FailureMirrors() (paths []string) {
	dir := s.here.MirrorsDir()
	names, _ := records.Entries(dir) // there may have been none
	for _, name := range names {
		if path, err := safefile.Read(filepath.Join(dir, name)); err == nil && safefile.Exists(string(path)) {
			paths = append(paths, string(path))
		}
	}
	return paths
}
