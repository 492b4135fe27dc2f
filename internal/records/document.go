package records

import (
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/review"
)

// Document is one thing that a search can find.
type Document struct {
	note.Meta
	Kind string
	// Retired marks a record that no longer applies.
	Retired bool
	Fix     string
	// Section is the heading of a document that is one fault of a file with many.
	Section string
	// Text is what is searched. If Line is 0, its lines are the file's after the first LinesBefore, and
	// HeadLines of them are metadata or a heading. Otherwise the whole record stands at that line of the file.
	Text                         string
	Line, LinesBefore, HeadLines int
	// Attached is more text that finds the document but is not in its file.
	Attached string
}

// SortDate returns the document's date if it is a real day, else "".
func (d *Document) SortDate() string { return note.SortDate(d.Date) }

// Source is the content of one record's file, and of the file attached to it, if any.
type Source struct {
	Rel            string
	Data, Attached []byte
	// LinesBefore counts the lines of a log that come before Data.
	LinesBefore int
}

// Documents returns what a file yields, and the first thing wrong with it, if anything is.
func (r Root) Documents(src Source) ([]Document, fault.Problem) {
	switch r.Kind {
	case Review:
		return reviewDocuments(src)
	case Plan:
		return planDocuments(src)
	case Journal:
		return journalDocuments(src)
	case Failure:
		return failureDocuments(src)
	}
	return r.noteDocuments(src)
}

// Types returns the types that a document of any kind may have.
func Types() []string { return slices.Concat(note.Types, journal.Types) }

// Statuses returns the statuses that a document of any kind may have.
func Statuses() []string { return slices.Concat(note.Statuses, review.Statuses) }
