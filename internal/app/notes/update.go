package notes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

var errDeleted = fault.NotFound("it was deleted just now, so nothing was written")

// Change is an edit to a note.
type Change struct {
	ID string
	// Set holds keys with their new values.
	Set         [][2]string
	Append      string
	AllowSecret bool
	// SeenMasked says that the caller has read the note with its secrets masked.
	SeenMasked bool
}

// Update sets a note's fields, appends text and stamps it as updated today.
func Update(ctx context.Context, ws *workspace.Workspace, change Change) (Shown, error) {
	fields, err := newFields(change.Set)
	if err != nil {
		return Shown{}, err
	}
	if len(fields) == 0 && strings.TrimSpace(change.Append) == "" {
		return Shown{}, errors.New("nothing to change; give a field to set or text to append")
	}
	if !change.AllowSecret {
		if err := refuseSecrets(ws.Secrets(), fields, "the appended text", change.Append); err != nil {
			return Shown{}, err
		}
	}
	file, old, err := open(ws, change.ID)
	if err != nil {
		return Shown{}, err
	}
	if change.SeenMasked {
		fields, err = withoutMasks(ws.Secrets(), fields, note.Parse(file.ID(), old))
		if err != nil {
			return Shown{}, err
		}
	}
	for _, field := range fields {
		if field.Key == "id" && !note.Parse(file.ID(), old).IsCalled(field.Value) {
			return Shown{}, fmt.Errorf("a note's id is its file's name; rename %s first", file.Path())
		}
	}
	edit := func(old []byte) ([]byte, error) { return note.Edit(old, stamped(ws, fields), change.Append) }
	// Tried before the lock is taken, so that a refusal leaves no trace in the store.
	if _, err := edit(old); err != nil {
		return Shown{}, fmt.Errorf("%s: %w", file.Path(), err)
	}
	return replace(ctx, ws, file, edit)
}

// withoutMasks leaves out the fields that only repeat a stored value as it was seen, masked.
func withoutMasks(known secret.Known, fields []note.Field, stored *note.Note) (changed []note.Field, err error) {
	for _, field := range fields {
		old := stored.Get(field.Key)
		if field.Key == "title" { // it may come from a heading
			old = stored.Title
		}
		meant, err := known.Unmask(field.Key, field.Value, old)
		if err != nil {
			return nil, err
		}
		if meant == field.Value {
			changed = append(changed, field)
		}
	}
	return changed, nil
}

// Edit passes a note's bytes through edit, which may take as long as a person does, and stamps
// the result as updated. If the file has changed meanwhile, nothing is written.
func Edit(ctx context.Context, ws *workspace.Workspace, id string, edit func(old []byte) ([]byte, error)) (shown Shown, changed bool, err error) {
	file, old, err := open(ws, id)
	if err != nil {
		return Shown{}, false, err
	}
	edited, err := edit(old)
	if err != nil || bytes.Equal(edited, old) {
		return show(ws, file, note.Parse(file.ID(), old)), false, err
	}
	if len(bytes.TrimSpace(edited)) == 0 {
		return Shown{}, false, fmt.Errorf("the text is empty, so %s was left as it was; "+
			"`fieldnotes note rm` removes a note", file.Path())
	}
	if withStamp, err := note.Edit(edited, stamped(ws, nil), ""); err != nil {
		ws.Warnf("%s was saved as you left it, but not stamped as updated: %v", file.Path(), err)
	} else {
		edited = withStamp
	}
	shown, err = replace(ctx, ws, file, func(now []byte) ([]byte, error) {
		if !bytes.Equal(now, old) {
			return nil, ErrConflict
		}
		return edited, nil
	})
	return shown, true, err
}

func stamped(ws *workspace.Workspace, fields []note.Field) []note.Field {
	if slices.ContainsFunc(fields, func(f note.Field) bool { return f.Key == "updated" }) {
		return fields
	}
	return append(slices.Clone(fields), note.Field{Key: "updated", Value: today(ws)})
}

// open finds and reads a note that may be written.
func open(ws *workspace.Workspace, id string) (records.File, []byte, error) {
	if err := ws.Writable(); err != nil {
		return records.File{}, nil, err
	}
	file, err := Locate(ws, id)
	if err != nil {
		return file, nil, err
	}
	if file.Root.Foreign {
		return file, nil, errIncluded(file)
	}
	data, err := safefile.Read(file.Path())
	if err != nil {
		return file, nil, fault.Unreadable(file.Path(), err)
	}
	return file, data, nil
}

func replace(ctx context.Context, ws *workspace.Workspace, file records.File, edit safefile.Change) (Shown, error) {
	var data []byte
	err := write(ctx, ws.Stores().Holder(file.Root.Store()), func(files *exporter.Files) error {
		return files.Update(file.Name(), func(old []byte) (_ []byte, err error) {
			if old == nil {
				return nil, errDeleted
			}
			data, err = edit(old)
			return data, err
		})
	})
	return show(ws, file, note.Parse(file.ID(), data)), err
}
