package records

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/plain"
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

func unsearchable(err error) fault.Problem {
	return fault.In("", err).Then("it is not searched until that is mended")
}

func reviewDocuments(src Source) (docs []Document, problem fault.Problem) {
	file, err := review.Parse(src.Data)
	if err != nil {
		return nil, unsearchable(err)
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
	return docs, fault.Problem{}
}

// A plan's document has no status: only a look at its tree can tell that.
func planDocuments(src Source) ([]Document, fault.Problem) {
	c, err := plan.Parse(src.Data)
	if err != nil {
		return nil, unsearchable(err)
	}
	texts := []string{c.Title}
	for _, box := range c.Boxes {
		texts = append(texts, box.ID+": "+box.Label, box.Note, strings.Join(box.Options, ", "), box.Answer, box.Check, strings.Join(box.Files, " "))
	}
	doc := record(Plan, c.ID, c.Updated.Time().UTC().Format(time.DateOnly), 1, texts...)
	doc.Area = c.Session
	return []Document{doc}, fault.Problem{}
}

func journalDocuments(src Source) (docs []Document, problem fault.Problem) {
	project, number := path.Dir(src.Rel), src.LinesBefore
	for line := range bytes.Lines(src.Data) {
		number++
		line = journal.Trim(line)
		if len(line) == 0 {
			continue
		}
		r, err := journal.Parse(line)
		if err != nil {
			if problem.Line == 0 {
				problem = fault.Problem{Line: number, Message: "not a whole record, so it is not searched; `fieldnotes journal verify` lists such lines"}
			}
			continue
		}
		doc := record(Journal, path.Join(project, r.ID), note.SortDate(plain.Head(r.Time, len(time.DateOnly))), number, r.Text, r.Effect)
		doc.Type, doc.Area, doc.Summary = r.Type, project, plain.Shorten(plain.Fold(r.Effect), note.MaxSummary)
		if (journal.Line{Raw: line, Record: r}).IsChanged() {
			doc.Status = "changed"
		}
		docs = append(docs, doc)
	}
	return docs, problem
}

// failureDocuments reads a mended failure. It holds no diff, since every project searches it.
func failureDocuments(src Source) ([]Document, fault.Problem) {
	const longestFix = 600
	id, _ := failed.IDOf(path.Base(src.Rel))
	r, err := failed.Parse(id, src.Data)
	if err != nil {
		return nil, unsearchable(err)
	}
	if len(r.Remedies) > 0 { // version 1 wrote every step, tied to the error or not
		r = r.Mended()
		if r == nil {
			return nil, fault.Problem{}
		}
	}
	remedy := strings.Join(r.Remedy(), "\n")
	doc := record(Failure, id, r.FixedAt.UTC().Format(time.DateOnly), 1, failed.Fenced("", r.Excerpt), remedy)
	doc.Title, doc.Fix = r.Title(), plain.Shorten(remedy, longestFix)
	return []Document{doc}, fault.Problem{}
}
