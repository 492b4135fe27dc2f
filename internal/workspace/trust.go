package store

import (
	"errors"
	"os"
	"path/filepath"

	"fieldnotes/internal/safefile"
)

// confine drops the settings of a project's store that point outside the project, until this
// user has vouched for it: the store may have come with a cloned repository.
func (s *Store) confine(own *Settings) {
	own.storeDir = ""
	if filepath.Base(s.Dir) != ProjectFolder {
		return
	}
	project := filepath.Dir(s.Dir)
	own.mapPaths(func(key, path string) string {
		if path == "" || safefile.Within(project, path) || s.trusted() {
			return path
		}
		s.Warnf("%s: %s points outside the project (%s) and is ignored; if you trust these settings, run `fieldnotes init` in %s",
			filepath.Join(s.Dir, settingsFile), key, path, project)
		return ""
	})
}

// trustFile lies outside the project, so that a repository cannot bring its own.
func (s *Store) trustFile() string {
	return userFile(filepath.Join("trusted", shortHash(safefile.Real(filepath.Dir(s.Dir)))))
}

func (s *Store) trusted() bool {
	_, err := os.Stat(s.trustFile())
	return err == nil
}

// Trust records that this user vouches for a project store's settings.
func (s *Store) Trust() error {
	if filepath.Base(s.Dir) != ProjectFolder || s.trusted() {
		return nil
	}
	if s.trustFile() == "" {
		return errors.New("you have no settings folder to record it in; set HOME")
	}
	return safefile.Replace(s.trustFile(), []byte(s.Dir+"\n"))
}
