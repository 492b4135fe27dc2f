package workspace

import (
	"path/filepath"

	"fieldnotes/internal/records"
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
