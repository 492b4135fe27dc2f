package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// confine drops the settings of a project's store that point outside the project, until this
// user has vouched for it: the store may have come with a cloned repository.
func (ws *Workspace) confine(own *Settings) {
	own.storeDir = ""
	if own.ai != nil && *own.ai && ws.Scope != records.UserStore {
		own.ai = nil // a project may shut agents out, but not let them in against the user's word
	}
	if !ws.InProject() {
		return
	}
	if own.userStore != nil && *own.userStore && !ws.trusted() {
		own.userStore = nil // it would overrule a user who keeps their store out of projects
	}
	project := filepath.Dir(ws.Dir)
	own.mapPaths(func(key, path string) string {
		if path == "" || safefile.Within(project, path) || ws.trusted() {
			return path
		}
		ws.Warnf("%s: %s points outside the project (%s) and is ignored; if you trust these settings, run `fieldnotes init` in %s",
			filepath.Join(ws.Dir, settingsFile), key, path, project)
		return ""
	})
}

// trustFile lies outside the project, so that a repository cannot bring its own.
func (ws *Workspace) trustFile() string {
	return userFile(filepath.Join("trusted", shortHash(safefile.Real(filepath.Dir(ws.Dir)))))
}

func (ws *Workspace) trusted() bool {
	_, err := os.Stat(ws.trustFile())
	return err == nil
}

// trust records that this user vouches for a project store's settings.
func (ws *Workspace) trust() error {
	if !ws.InProject() || ws.trusted() {
		return nil
	}
	if ws.trustFile() == "" {
		return errors.New("you have no settings folder to record it in; set HOME")
	}
	return safefile.Replace(ws.trustFile(), []byte(ws.Dir+"\n"))
}
