package kind

import (
	"encoding/json"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/textfile"
)

// Document is one thing that a search can find.
type Document struct {
	note.Meta
	Kind string
	// Retired marks a record that no longer applies.
	Retired bool
	Fix     string
	// Text is what is searched. Its first line is line FirstLine of the file, or has no place in
	// the file if that is 0. Its first HeadLines lines are metadata.
	Text      string
	FirstLine int
	HeadLines int
	// Attached is more text that finds the document but is not in its file.
	Attached string
}

// SortDate returns the document's date if it is a real day, else "".
func (d *Document) SortDate() string { return note.SortDate(d.Date) }

// Flaw is something wrong at a line of a file.
type Flaw = note.Finding

// Source is the content of one record's file, and of the file attached to it, if any.
type Source struct {
	Rel            string
	Data, Attached []byte
}

// Documents returns what a file yields, and the first thing wrong with it, if anything is.
func (r Root) Documents(src Source) ([]Document, Flaw) {
	n := note.Parse(r.ID(src.Rel), src.Data)
	doc := Document{
		Meta: n.Meta, Kind: Note, Retired: note.Retired(n.Status), Fix: n.Fix(),
		Text: n.Searchable(), FirstLine: 1, HeadLines: n.BodyLine - 1, Attached: stringsIn(src.Attached),
	}
	if len(n.Broken) > 0 && !r.Foreign {
		return []Document{doc}, n.Broken[0]
	}
	return []Document{doc}, Flaw{}
}

// stringsIn returns the string values of a JSON text, one a line, or the text itself if it is
// not JSON: a broken checks file must still find its patch.
func stringsIn(data []byte) string {
	text := textfile.Read(data)
	if !json.Valid([]byte(text)) {
		return text
	}
	var b strings.Builder
	dec := json.NewDecoder(strings.NewReader(text))
	for token, err := dec.Token(); err == nil; token, err = dec.Token() {
		value, isString := token.(string)
		if isKey := strings.HasPrefix(strings.TrimLeft(text[dec.InputOffset():], " \t\n"), ":"); isString && !isKey {
			b.WriteString(value + "\n")
		}
	}
	return b.String()
}

// Types returns the types that a document of any kind may have.
func Types() []string { return note.Types }

// Statuses returns the statuses that a document of any kind may have.
func Statuses() []string { return note.Statuses }
