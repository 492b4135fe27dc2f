package index

import "github.com/cespare/xxhash/v2"

// Content is everything of a document that is searched. Its fields are kind.Document's, except that
// the Title of a section is its heading.
type Content struct {
	ID, Kind, Title, Summary string
	Tags                     string // one a line
	Text, Attached           string
	Line, HeadLines          int
	LinesBefore              int
	Store                    string
}

// IsNote is false for the other kinds of record, whose titles are only the start of their texts.
func (c *Content) IsNote() bool { return c.Kind == "note" }

// IsFailure is true for a kept failure.
func (c *Content) IsFailure() bool { return c.Kind == "failure" }

// Parts returns the content's texts.
func (c *Content) Parts() [6]string {
	return [...]string{c.ID, c.Title, c.Summary, c.Tags, c.Text, c.Attached}
}

// Sum is stored beside the content, because SQLite does not notice damage inside a value.
func (c *Content) Sum() int64 {
	var sum uint64
	for _, part := range c.Parts() {
		sum = sum*31 + xxhash.Sum64String(part)
	}
	return int64(sum)
}

// SelectContent starts a query whose rows ScanContent reads.
const SelectContent = `SELECT checksum, id, kind, iif(section = '', title, section), summary, tags, text, attached,
	line, head_lines, lines_before, store FROM docs JOIN texts USING (doc)`

// ScanContent reads a row, and fails if it is not what was stored.
func ScanContent(row Row) (*Content, error) {
	c, sum := &Content{}, int64(0)
	err := row.Scan(&sum, &c.ID, &c.Kind, &c.Title, &c.Summary, &c.Tags, &c.Text, &c.Attached,
		&c.Line, &c.HeadLines, &c.LinesBefore, &c.Store)
	if err != nil {
		return nil, err
	}
	if c.Sum() != sum {
		return nil, Damaged("the text of %q is not what was stored", c.ID)
	}
	return c, nil
}
