package notes

import (
	"errors"
	"fmt"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/shelf"
	"fieldnotes/internal/store"
)

// Shown is a whole note.
type Shown struct {
	note.Meta
	Kind string `json:"kind"`
	Path string `json:"path"`
	// Extra holds the frontmatter keys that have no field of their own.
	Extra map[string]string `json:"extra"`
	Fix   string            `json:"fix"`
	Body  string            `json:"body"`
	// Unclassified marks included Markdown whose status and type are only the defaults.
	Unclassified bool `json:"-"`
}

// Get reads the note that id names, in the store or an included folder.
func Get(s *store.Store, id string) (Shown, error) {
	file, err := locate(s, id)
	if err != nil {
		return Shown{}, err
	}
	n, err := file.Read()
	if err != nil {
		return Shown{}, fault.Unreadable(file.Path(), err)
	}
	return show(file, n), nil
}

func show(file shelf.File, n *note.Note) Shown {
	return Shown{n.Meta, kind.Note, file.Path(), n.Extra(), n.Fix(), n.Body, file.Root.Foreign && note.AreDefaults(n.Type, n.Status)}
}

func locate(s *store.Store, id string) (shelf.File, error) {
	if err := s.Readable(); err != nil {
		return shelf.File{}, err
	}
	files, problems := shelf.Notes(kind.NoteRoots(s.Dir, s.Settings.Include))
	file, err := shelf.Pick(files, id)
	if errors.Is(err, fault.ErrNotFound) && len(problems) > 0 {
		err = fmt.Errorf("%w (%w)", err, problems[0])
	}
	return file, err
}
