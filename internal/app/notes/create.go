// Package notes holds the operations on notes. They work on the files alone.
package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"fieldnotes/exporter"
	"fieldnotes/internal/catalogue"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Input is what a caller says of a new note.
type Input struct {
	Title   string         `json:"title,omitempty" jsonschema:"a claim"`
	Summary string         `json:"summary,omitempty" jsonschema:"one line: symptom, cause, fix"`
	Type    string         `json:"type,omitempty" jsonschema:"pitfall, patch or observation"`
	Area    string         `json:"area,omitempty"`
	Status  string         `json:"status,omitempty" jsonschema:"active, workaround, needs-verification, fixed-upstream, obsolete or promoted"`
	Tags    jsonio.Strings `json:"tags,omitempty"`
	Body    string         `json:"body,omitempty" jsonschema:"Markdown sections: Symptom (the exact error), Root cause, Fix, How to verify"`
}

// Draft is a new note, with all that is written with it.
type Draft struct {
	Input
	// Extra are more frontmatter fields.
	Extra []note.Field
	// Companions are written beside the note, and before it.
	Companions  []Companion
	AllowSecret bool
	// Failure is the id of the kept failure that the note was made of, if any.
	Failure string
	// User sends the note to the user's store.
	User bool
}

// Companion is a file that belongs to a note, such as a patch's checks.
type Companion struct {
	Suffix string
	Data   []byte
}

// Created says where a new note went.
type Created struct {
	ID     string `json:"id"`
	File   string `json:"file"`
	Date   string `json:"date"`
	Type   string `json:"type"`
	Status string `json:"status"`
	Store  string `json:"store"`
}

func today(ws *workspace.Workspace) string { return ws.Now().Format(time.DateOnly) }

// Set adds the keys that have a value to Extra.
func (d *Draft) Set(pairs ...[2]string) error {
	fields, err := newFields(slices.DeleteFunc(pairs, func(pair [2]string) bool { return pair[1] == "" }))
	d.Extra = append(d.Extra, fields...)
	return err
}

// Home returns the store in which a note that is recorded from ws belongs.
func (d Draft) Home(ws *workspace.Workspace) (*workspace.Workspace, error) {
	if d.User {
		return ws.Stores().User()
	}
	return ws, nil
}

// Check returns the error with which Create would refuse the draft, if any.
func (d Draft) Check(ws *workspace.Workspace) error {
	_, err := d.fields(ws)
	return err
}

func (d Draft) fields(ws *workspace.Workspace) ([]note.Field, error) {
	if err := ws.Writable(); err != nil {
		return nil, err
	}
	fields, err := newFields([][2]string{
		{"title", d.Title}, {"date", today(ws)}, {"type", cmp.Or(d.Type, note.DefaultType)},
		{"area", cmp.Or(strings.TrimSpace(d.Area), note.DefaultArea)}, {"status", cmp.Or(d.Status, note.DefaultStatus)}, {"summary", d.Summary},
	})
	if err != nil {
		return nil, err
	}
	fields = append(append(fields, note.TagsField(note.Tags(d.Tags))), d.Extra...)
	if len(note.Render(today(ws)+"-"+note.Slug(d.Title)+"-999", fields, d.Body)) > safefile.MaxSize {
		return nil, fmt.Errorf("the note would be %w", safefile.ErrTooLarge)
	}
	if d.AllowSecret {
		return fields, nil
	}
	for _, companion := range d.Companions {
		if companion.Suffix == records.BaseSuffix { // its files were examined before they were put into JSON
			continue
		}
		if err := ws.Secrets().RefuseCode("its "+companion.Suffix+" file", string(companion.Data)); err != nil {
			return nil, err
		}
	}
	return fields, refuseSecrets(ws.Secrets(), fields, "the body", d.Body)
}

func newFields(pairs [][2]string) ([]note.Field, error) {
	fields := make([]note.Field, len(pairs))
	for i, pair := range pairs {
		var err error
		if fields[i], err = note.NewField(pair[0], pair[1]); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func refuseSecrets(known secret.Known, fields []note.Field, name, text string) error {
	for _, field := range fields {
		if err := known.Refuse("the "+field.Key, field.Key+": "+field.Value); err != nil {
			return err
		}
	}
	return known.Refuse(name, text)
}

// Create records a note under a name that no file has. It leaves INDEX.md to RefreshCatalogue.
func Create(ctx context.Context, ws *workspace.Workspace, d Draft) (Created, error) {
	fields, err := d.fields(ws)
	if err != nil {
		return Created{}, err
	}
	var created Created
	err = ws.Write(ctx, func(files *exporter.Files) error {
		id := freeID(ws, today(ws)+"-"+note.Slug(d.Title))
		data := note.Render(id, fields, d.Body)
		var written []string
		for _, file := range append(slices.Clone(d.Companions), Companion{".md", data}) {
			name := records.NotesFolder + "/" + id + file.Suffix
			if err := files.Create(name, file.Data); err != nil {
				for _, name := range written {
					err = errors.Join(err, files.Remove(name))
				}
				return err
			}
			written = append(written, name)
		}
		n := note.Parse(id, data)
		created = Created{id, filepath.Join(ws.Dir, records.NotesFolder, id+".md"), n.Date, n.Type, n.Status, ws.Scope}
		return nil
	})
	return created, err
}

func freeID(ws *workspace.Workspace, base string) string {
	id := base
	for n := 2; isTaken(ws, id); n++ {
		id = fmt.Sprintf("%s-%d", base, n)
	}
	return id
}

// write runs change under the store's lock, then refreshes INDEX.md.
func write(ctx context.Context, ws *workspace.Workspace, change func(*exporter.Files) error) error {
	return ws.Write(ctx, func(files *exporter.Files) error {
		if err := change(files); err != nil {
			return err
		}
		warnOfCatalogue(ws, files.Catalogue())
		return nil
	})
}

// RefreshCatalogue returns once it has listed the notes, or nil if it cannot, and refreshes INDEX.md on another
// core. The caller must wait for that before it answers.
func RefreshCatalogue(ctx context.Context, ws *workspace.Workspace) (_ *records.Listing, wait func()) {
	listed := make(chan *records.Listing, 1)
	var refresh errgroup.Group
	refresh.Go(func() (err error) {
		defer close(listed)
		defer fault.Recover(&err)
		return ws.Write(context.WithoutCancel(ctx), func(files *exporter.Files) error {
			own := records.ListOwn(ws.Dir)
			listed <- own
			return catalogue.Refresh(files, own, ws.IndexFile)
		})
	})
	return <-listed, func() { warnOfCatalogue(ws, refresh.Wait()) }
}

// A failed refresh is only a warning: the note is written, and a caller told otherwise would write it again.
func warnOfCatalogue(ws *workspace.Workspace, err error) {
	if err != nil {
		ws.Warnf("INDEX.md was not refreshed: %v", err)
	}
}
