package kind

import (
	"encoding/json"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/textfile"
)

func (r Root) noteDocuments(src Source) ([]Document, Flaw) {
	n := note.Parse(r.ID(src.Rel), src.Data)
	doc := Document{
		Meta: n.Meta, Kind: Note, Retired: note.Retired(n.Status), Fix: n.Fix(),
		Text: n.Searchable(), HeadLines: n.BodyLine - 1, Attached: stringsIn(src.Attached),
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
	if text == "" || !json.Valid([]byte(text)) {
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
