package review

import (
	"cmp"
	"fmt"
	"slices"
)

// Entry is what a search knows of one note.
type Entry struct {
	ID, Status, Author, Text string
	// Date is YYYY-MM-DD.
	Date    string
	Replies []string
	// Quote is the text that the note is about, if its anchor holds one.
	Quote string
	// Line is the line of the file that holds the note's text.
	Line   int
	Target string
}

// Entries returns the searchable part of a notes file.
func Entries(data []byte) ([]Entry, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(f.Notes))
	for i, n := range f.Notes {
		entries[i] = Entry{
			ID: n.ID, Status: n.Status, Author: n.Author, Text: n.Text, Date: n.Date(),
			Quote: cmp.Or(n.Anchor.Quote, n.Anchor.Recorded.Quote), Line: n.Line, Target: f.Subject.Target(),
		}
		for _, reply := range n.Replies {
			entries[i].Replies = append(entries[i].Replies, reply.Text)
		}
	}
	return entries, nil
}

// Flaws returns what is wrong with a note that can still be read. An anchor of an unknown kind is no flaw.
func (n Note) Flaws() (flaws []error) {
	flaws = append(flaws, Allowed("status", n.Status, Statuses), Allowed("author", n.Author, Authors))
	for _, reply := range n.Replies {
		flaws = append(flaws, Allowed("author of a reply", reply.Author, Authors))
	}
	if n.Text == "" {
		flaws = append(flaws, fmt.Errorf("%s has no text; add one, or delete the note", n.ID))
	}
	if n.Anchor.Kind == "" || slices.Contains(AnchorKinds, n.Anchor.Kind) {
		flaws = append(flaws, n.Anchor.check())
	}
	return slices.DeleteFunc(flaws, func(err error) bool { return err == nil })
}
