package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// ErrNoNote reports an id that is not in the file.
var ErrNoNote = errors.New("no such note")

// Editor changes one file, and no byte of it that it need not.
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

// NewID returns a note's id made of random text, which has at least ten letters or digits.
func NewID(random string) string { return "n_" + strings.ToLower(random[:10]) }

// Add appends an open note with n's id, author, text, anchor and occurrences.
func (e *Editor) Add(n Note) error {
	text, err := CheckSpeech(n.Author, n.Text)
	if err != nil {
		return err
	}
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
	}{n.ID, Open, n.Author, text, e.now, e.now, n.Anchor.Raw(), []Reply{}, n.Occurrences})
	return nil
}

// CheckSpeech returns a note's or a reply's text without outer white space, or the reason to refuse it.
func CheckSpeech(author, text string) (string, error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return "", errors.New("the text is empty; write a sentence or two")
	case !utf8.ValidString(text):
		return "", errors.New("the text is not valid UTF-8; convert it first")
	}
	return text, plain.Allowed("author", author, Authors)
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
func (e *Editor) Reply(index int, author, text string) error {
	text, err := CheckSpeech(author, text)
	if err != nil {
		return err
	}
	note := e.Notes[index].node
	note.push("replies", Reply{author, text, e.now})
	note.set("updatedAt", e.now)
	return nil
}

// SetStatus changes the status of the note at an index, unless it has that status already.
func (e *Editor) SetStatus(index int, author, status string) error {
	if err := errors.Join(plain.Allowed("status", status, Statuses), plain.Allowed("author", author, Authors)); err != nil || e.Notes[index].Status == status {
		return err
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
	return nil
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
