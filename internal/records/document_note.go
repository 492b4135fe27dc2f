package records

import (
	"encoding/json"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/textfile"
)

// Note parses the file at rel, in the syntax that its name implies.
func (r Root) Note(rel string, data []byte) *note.Note {
	syntax, _ := markdown.SyntaxOf(rel)
	return note.ParseAs(syntax, r.ID(rel), data)
}

// noteDocuments gives each fault of a file a document. The first also has the frontmatter and the summary.
func (r Root) noteDocuments(src Source) (docs []Document, problem fault.Problem) {
	n := r.Note(src.Rel, src.Data)
	linesBefore := n.BodyLine - 1
	for i, s := range n.Sections() {
		doc := Document{
			Meta: n.Meta, Kind: Note, Retired: note.Retired(n.Status), Fix: s.Fix, Section: s.Heading,
			Text: n.Body[s.Start:s.End], HeadLines: strings.Count(n.Body[s.Start:s.BodyAt], "\n"),
		}
		if i == 0 {
			whole := n.Searchable()
			doc.Text, doc.Attached = whole[:len(whole)-len(n.Body)+s.End], stringsIn(src.Attached)
			doc.HeadLines += linesBefore
		} else {
			doc.LinesBefore, doc.Summary = linesBefore, ""
		}
		docs, linesBefore = append(docs, doc), linesBefore+strings.Count(n.Body[s.Start:s.End], "\n")
	}
	if len(n.Broken) > 0 && !r.Foreign {
		problem = n.Broken[0]
	}
	return docs, problem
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
