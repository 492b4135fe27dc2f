package workspace

import (
	"path/filepath"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/trust"
)

// project returns the real folder that holds the store.
func (ws *Workspace) project() string { return safefile.Real(filepath.Dir(ws.Dir)) }

// trusted is false for a project's store for which this user has not vouched: it may have come with a clone.
func (ws *Workspace) trusted() bool {
	return !ws.InProject() || ws.Scope == records.UserStore || trust.Granted(ws.project())
}

// Admit is for a path that one of the store's files names, such as a setting or a plan's root. It returns a
// trust.Refusal if the store is not trusted and the path lies outside its project, in every git worktree. what says
// who names it. Links need no such call: safefile sees to them.
func (ws *Workspace) Admit(what, path string) error {
	if !ws.InProject() {
		return nil
	}
	project := ws.project()
	isInside := trust.Encloses(project, safefile.Real(path)) || trust.Encloses(project, git.Counterpart(path, project))
	if isInside && safefile.Guard(path) == nil || ws.trusted() {
		return nil
	}
	return trust.Refusal{Project: project, What: what + " points outside the project (" + path + ") and is ignored"}
}

// confine drops those of the store's own settings that it may not have.
func (ws *Workspace) confine(own *Settings) {
	own.storeDir = ""
	if own.ai != nil && *own.ai && ws.Scope != records.UserStore {
		own.ai = nil // a project may shut agents out, but not let them in against the user's word
	}
	if own.userStore != nil && *own.userStore && !ws.trusted() {
		own.userStore = nil // it would overrule a user who keeps their store out of projects
	}
	own.mapPaths(func(key, path string) string {
		if path == "" {
			return ""
		}
		if err := ws.Admit(ws.Path(settingsFile)+": "+key, path); err != nil {
			ws.Warnf("%v", err)
			return ""
		}
		return path
	})
}
