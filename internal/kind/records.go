package kind

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/plain"
)

// record makes the document for something other than a note. Its title is the start of its first text.
func record(kind, id, date string, line int, texts ...string) Document {
	const longestTitle = 160
	return Document{
		Meta: note.Meta{ID: id, Title: plain.Shorten(plain.Fold(texts[0]), longestTitle), Date: date},
		Kind: kind, Line: max(1, line),
		Text: strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n"),
	}
}

func flawOf(err error) Flaw {
	return Flaw{Line: jsonio.Line(err), Message: jsonio.Message(err) + "; it is not searched until that is mended"}
}

func reviewDocuments(src Source) (docs []Document, flaw Flaw) {
	file, err := review.Parse(src.Data)
	if err != nil {
		return nil, flawOf(err)
	}
	for _, n := range file.Notes {
		texts := []string{n.Text, cmp.Or(n.Anchor.Quote, n.Anchor.Recorded.Quote)}
		for _, reply := range n.Replies {
			texts = append(texts, reply.Text)
		}
		doc := record(Review, n.ID, n.Date(), n.Line, texts...)
		doc.Status, doc.Area, doc.Retired = n.Status, file.Subject.Target(), n.Status != review.Open
		docs = append(docs, doc)
	}
	return docs, Flaw{}
}

// A plan's document has no status: only a look at its tree can tell that.
func planDocuments(src Source) ([]Document, Flaw) {
	c, err := canvas.Parse(src.Data)
	if err != nil {
		return nil, flawOf(err)
	}
	texts := []string{c.Title}
	for _, box := range c.Boxes {
		texts = append(texts, box.ID+": "+box.Label, box.Note, strings.Join(box.Options, ", "), box.Answer, box.Check, strings.Join(box.Files, " "))
	}
	doc := record(Plan, c.ID, c.Updated.Time().UTC().Format(time.DateOnly), 1, texts...)
	doc.Area = c.Session
	return []Document{doc}, Flaw{}
}

func journalDocuments(src Source) (docs []Document, flaw Flaw) {
	project, number := path.Dir(src.Rel), src.LinesBefore
	for line := range bytes.Lines(src.Data) {
		number++
		if line = journal.Trim(line); len(line) == 0 {
			continue
		}
		r, err := journal.Parse(line)
		if err != nil {
			if flaw.Line == 0 {
				flaw = Flaw{Line: number, Message: "not a whole record, so it is not searched; `fieldnotes journal verify` lists such lines"}
			}
			continue
		}
		doc := record(Journal, path.Join(project, r.ID), note.SortDate(plain.Head(r.Time, len(time.DateOnly))), number, r.Text, r.Effect)
		doc.Type, doc.Area, doc.Summary = r.Type, project, plain.Shorten(plain.Fold(r.Effect), note.MaxSummary)
		docs = append(docs, doc)
	}
	return docs, flaw
}
