package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

// ErrNoNote reports an id that is not in the file.
var ErrNoNote = errors.New("no such note")

// Editor changes one file, and no byte of it that it need not. Its caller checks authors, statuses and texts.
type Editor struct {
	// File is the content before any change.
	*File
	now     string
	emptied bool
}

// Edit returns what change makes of a file. If data is nil, it starts a file about subject. The
// result is nil if the last note was deleted.
func Edit(data []byte, subject Subject, now time.Time, change func(*Editor) error) ([]byte, error) {
	if data == nil {
		about, _ := jsonio.MarshalIndent(subject, "  ") // strings always encode
		data = fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"subject\": %s,\n  \"notes\": []\n}\n",
			formatName, version, strings.ReplaceAll(strings.TrimSpace(string(about)), "\n", "\n  "))
	}
	editor := &Editor{now: now.UTC().Format("2006-01-02T15:04:05.000Z")}
	edited, err := textfile.Edit(data, func(text string) (_ string, err error) {
		if editor.File, err = parse(text); err != nil {
			return "", fmt.Errorf("%w; mend the file or move it away", err)
		}
		if err := editor.Writable(); err != nil {
			return "", err
		}
		if err := change(editor); err != nil {
			return "", err
		}
		text = editor.root.value.String()
		if _, err := parse(text); err != nil {
			return "", fmt.Errorf("the change would leave a file that cannot be read (%w); simplify it", err)
		}
		return text, nil
	})
	if err != nil || editor.emptied {
		return nil, err
	}
	return edited, nil
}

// Add appends an open note with n's id, author, text, anchor, occurrences and setting.
func (e *Editor) Add(n Note) {
	e.root.push("notes", struct {
		ID          string          `json:"id"`
		Status      string          `json:"status"`
		Author      string          `json:"author"`
		Text        string          `json:"text"`
		At          string          `json:"at"`
		UpdatedAt   string          `json:"updatedAt"`
		Anchor      json.RawMessage `json:"anchor"`
		Replies     []Reply         `json:"replies"`
		Occurrences Occurrences     `json:"occurrences,omitzero"`
		Setting     Setting         `json:"setting,omitzero"`
	}{n.ID, Open, n.Author, n.Text, e.now, e.now, n.Anchor.Raw(), []Reply{}, n.Occurrences, n.Setting})
}

// Index returns the position in Notes of the note with an id.
func (f *File) Index(id string) (int, error) {
	has := func(n Note) bool { return n.ID == id }
	at := slices.IndexFunc(f.Notes, has)
	if at < 0 {
		return 0, ErrNoNote
	}
	if slices.ContainsFunc(f.Notes[at+1:], has) {
		return 0, fmt.Errorf("two notes have the id %s; give one of them another", id)
	}
	return at, nil
}

// Reply answers the note at an index.
func (e *Editor) Reply(index int, author, text string) {
	note := e.Notes[index].node
	note.push("replies", Reply{author, text, e.now})
	note.set("updatedAt", e.now)
}

// SetStatus changes the status of the note at an index, unless it has that status already.
func (e *Editor) SetStatus(index int, author, status string) {
	if e.Notes[index].Status == status {
		return
	}
	note := e.Notes[index].node
	note.set("status", status)
	note.set("updatedAt", e.now)
	if status == Open {
		note.unset("resolvedAt")
		note.unset("resolvedBy")
	} else {
		note.set("resolvedAt", e.now)
		note.set("resolvedBy", author)
	}
}

// Delete removes the note at an index. It must be the edit's last change to the notes.
func (e *Editor) Delete(index int) {
	e.root.get("notes").remove(index)
	e.emptied = len(e.Notes) == 1
}

// SetSource sets the parts of the source that are not empty, and keeps the others.
func (e *Editor) SetSource(source Source) {
	old := e.root.get("source")
	if len(old.members()) == 0 {
		e.root.set("source", source)
		// A new member goes last, but the source belongs above the long list of notes.
		if members := e.root.members(); old.value == nil && keyOf(members[len(members)-2]) == "notes" {
			slices.Reverse(members[len(members)-2:])
			members[len(members)-1].Value.AfterExtra = nil
		}
		return
	}
	for _, pair := range [][2]string{{"draft", source.Draft}, {"generator", source.Generator}, {"how", source.How}} {
		if pair[1] != "" {
			e.root.get("source").set(pair[0], pair[1])
		}
	}
}

// Adopt appends, as they are stored, those notes of another file whose ids this one lacks.
func (e *Editor) Adopt(notes []Note) {
	for _, n := range notes {
		if _, err := e.Index(n.ID); errors.Is(err, ErrNoNote) {
			e.root.push("notes", n.node.raw())
		}
	}
}
