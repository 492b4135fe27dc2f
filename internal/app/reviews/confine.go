package reviews

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// ErrOutside matches the refusal of a subject that lies outside the configured folders.
var ErrOutside = errors.New("outside the configured folders")

// Confine refuses a target outside the configured folders, for a door that must not read any
// file that its caller names.
func Confine(ws *workspace.Workspace, target string) error {
	_, err := newLocator(ws).confined(target)
	return err
}

func (l locator) confined(target string) (subject, error) {
	s, err := l.resolve(target)
	if err == nil {
		err = l.admit(s)
	}
	return s, err
}

func (l locator) admit(s subject) error {
	switch {
	case s.Kind == review.Document && !l.holdsDocument(s.content):
		const next = "add its folder with `fieldnotes serve --include DIR`, or use `fieldnotes review`"
		return fmt.Errorf("%s is %w; %s", s.name, ErrOutside, next)
	case !safefile.Within(s.fence, s.notes) || (s.Kind != review.Document && !safefile.Within(s.fence, s.content)):
		return fmt.Errorf("%s leads %w through a symbolic link; put the real folder or file there", s.name, ErrOutside)
	}
	return nil
}

func (l locator) holdsDocument(file string) bool {
	folders := append([]string{l.Dir, l.Path(records.NotesFolder), l.Sites, l.Reports}, l.Settings.Include...)
	// A project's own store opens that project's Markdown, but not its keys and settings.
	if l.InProject() && records.IsNote(filepath.Base(file)) {
		folders = append(folders, filepath.Dir(l.Dir), l.Worktree())
	}
	return slices.ContainsFunc(folders, func(dir string) bool { return dir != "" && safefile.Within(dir, file) })
}
