// Package store finds the user's store and reads its settings.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"fieldnotes/internal/fault"
)

// ProjectFolder is the name of a store that lives inside a project.
const ProjectFolder = ".fieldnotes"

// Options are what a front end knows before the store is found. They outrank every setting.
type Options struct {
	Dir      string
	Config   string
	CoreRoot string
	Include  []string
	ReadOnly bool
	// Warn receives what the user should know but that stops nothing.
	Warn func(message string)
	// Progress receives the count of files read during an import.
	Progress func(done, total int)
}

// Store is a store's folder, which need not exist yet, and the settings that hold for it.
type Store struct {
	Dir      string
	Settings Settings
	Progress func(done, total int)

	named       bool
	flagInclude []string
	readOnly    bool
	warn        func(string)
}

// Find picks the store and reads its settings. It writes nothing.
func Find(opts Options) (*Store, error) {
	s := &Store{readOnly: opts.ReadOnly, warn: opts.Warn, Progress: opts.Progress}
	user, err := s.readSettings(userSettingsFile(), false)
	if err != nil {
		return nil, err
	}
	named, err := s.readSettings(cmp.Or(opts.Config, os.Getenv("FIELDNOTES_CONFIG")), true)
	if err != nil {
		return nil, err
	}
	if err := s.choose(opts.Dir, cmp.Or(named.storeDir, user.storeDir)); err != nil {
		return nil, err
	}
	own, err := s.readSettings(filepath.Join(s.Dir, settingsFile), false)
	if err != nil {
		return nil, err
	}
	s.confine(&own)
	flags := Settings{CoreRoot: Expand(opts.CoreRoot, "")}
	s.Settings = merge(flags, named, own, user)
	for _, dir := range opts.Include {
		dir = Expand(dir, "")
		if info, err := os.Stat(dir); err != nil || (!info.IsDir() && !info.Mode().IsRegular()) {
			return nil, fault.NotFound("--include %s: there is no such folder or file; check the path", dir)
		}
		if !slices.Contains(s.Settings.Include, dir) {
			s.flagInclude = append(s.flagInclude, dir)
			s.Settings.Include = append(s.Settings.Include, dir)
		}
	}
	return s, nil
}

// Named returns the store that the flag or the environment names, if one does.
func Named(flag string) string {
	return cmp.Or(flag, os.Getenv("FIELDNOTES_STORE_DIR"), os.Getenv("FIELD_NOTES_DIR"))
}

func (s *Store) choose(flag, setting string) error {
	if dir := cmp.Or(Named(flag), Nearest(ProjectFolder), setting); dir != "" {
		s.Dir, s.named = Expand(dir, ""), true
		return nil
	}
	data, err := userDataDir()
	if err != nil {
		return fmt.Errorf("cannot find your data folder: %w; name a store with --store DIR", err)
	}
	s.Dir = filepath.Join(data, "fieldnotes")
	return nil
}

// Exists reports whether the store's folder is there.
func (s *Store) Exists() bool { return isDir(s.Dir) }

// Readable fails if the user named a store that is not there, which must never pass for an empty one.
func (s *Store) Readable() error {
	info, err := os.Stat(s.Dir)
	switch {
	case err == nil && info.IsDir(), errors.Is(err, fs.ErrNotExist) && !s.named:
		return nil
	case err == nil:
		return fault.NotFound("the store %s is a file, not a folder; name the folder that holds notes/", s.Dir)
	case errors.Is(err, fs.ErrNotExist):
		return fault.NotFound("the store %s does not exist; check the path, or create it with `fieldnotes init`", s.Dir)
	}
	return fault.NotFound("cannot reach the store %s: %v; check the path and its permissions", s.Dir, fault.Cause(err))
}

// Writable fails under --read-only.
func (s *Store) Writable() error {
	if s.readOnly {
		return fmt.Errorf("--read-only is set, so nothing was written to %s; drop the flag to write", s.Dir)
	}
	return nil
}

// Warnf tells the user something that stops nothing.
func (s *Store) Warnf(format string, args ...any) {
	if s.warn != nil {
		s.warn(fmt.Sprintf(format, args...))
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
