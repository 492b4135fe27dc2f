// Package review is the format of review notes, umtool's notes.json, and of what they are about.
package review

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// The names of a notes file, and of the files that make a folder an article or a video project.
const (
	FileName     = "notes.json"
	ReportName   = "report.json"
	ManifestName = "video.manifest.json"
)

const (
	formatName = "umtool-notes"
	version    = 1
)

// The kinds of subject, the statuses and the authors.
const (
	Article  = "article"
	Project  = "video-project"
	Document = "document"

	Open     = "open"
	Resolved = "resolved"
	WontFix  = "wontfix"

	Operator = "operator"
	Agent    = "agent"
)

// Statuses and Authors list the allowed values.
var (
	Statuses = []string{Open, Resolved, WontFix}
	Authors  = []string{Operator, Agent}
)

// Subject is what a file's notes are about.
type Subject struct {
	Kind    string `json:"kind"`
	Site    string `json:"site,omitempty"`
	Report  string `json:"report,omitempty"`
	Project string `json:"project,omitempty"`
	// Path is absolute, or relative to the store.
	Path string `json:"path,omitempty"`
}

// Target returns the name by which commands know the subject.
func (s Subject) Target() string {
	switch s.Kind {
	case Article:
		return s.Site + "/" + s.Report
	case Project:
		return s.Project
	}
	return s.Path
}

// Source says which files to edit in order to change the subject.
type Source struct {
	Draft     string `json:"draft,omitempty"`
	Generator string `json:"generator,omitempty"`
	How       string `json:"how,omitempty"`
}

// Reply is one answer to a note.
type Reply struct {
	Author string `json:"author"`
	Text   string `json:"text"`
	At     string `json:"at"`
}

// Note is one review note.
type Note struct {
	ID, Status, Author, Text, At string
	Anchor                       Anchor
	Replies                      []Reply
	Occurrences                  Occurrences
	Setting                      Setting
	// Line is the line of the file that holds the note's text.
	Line int

	node node
}

// Occurrences says how often each part of a text anchor stood in the subject when the note was
// written. It is our addition to the format, and zero in umtool's notes.
type Occurrences struct {
	Quote  int `json:"quote"`
	Prefix int `json:"prefix"`
	Suffix int `json:"suffix"`
}

// Setting says where a text anchor stood when the note was written. It too is our addition.
type Setting struct {
	// Headings are those above the quote in a document, the outermost first.
	Headings []string `json:"headings,omitempty"`
	// Caption is the line that introduced the quote's list, such as "Version 1.1".
	Caption string `json:"caption,omitempty"`
	// Sentence is a digest of the sentence or table row that held the quote.
	Sentence string `json:"sentence,omitempty"`
	// Lookalike is how many letters of the context the likest repeat of the quote had too.
	Lookalike int `json:"lookalike,omitempty"`
}

// IsOpen counts an unknown status as open, so that no note is hidden by a slip.
func (n Note) IsOpen() bool { return n.Status != Resolved && n.Status != WontFix }

// Date returns the day on which the note was written, as YYYY-MM-DD.
func (n Note) Date() string { return plain.Head(n.At, len("2006-01-02")) }

// Flaws returns what is wrong with a note that can still be read. An anchor of an unknown kind is no flaw.
func (n Note) Flaws() (flaws []error) {
	flaws = append(flaws, plain.Allowed("status", n.Status, Statuses), plain.Allowed("author", n.Author, Authors))
	for _, reply := range n.Replies {
		flaws = append(flaws, plain.Allowed("author of a reply", reply.Author, Authors))
	}
	if n.Text == "" {
		flaws = append(flaws, fmt.Errorf("%s has no text; add one, or delete the note", n.ID))
	}
	if n.Anchor.Kind == "" || slices.Contains(AnchorKinds, n.Anchor.Kind) {
		flaws = append(flaws, n.Anchor.check())
	}
	return slices.DeleteFunc(flaws, func(err error) bool { return err == nil })
}

// Stored returns the note as it is stored, with one more key.
func (n Note) Stored(key string, value any) json.RawMessage { return n.node.with(key, value).raw() }

// File is the content of a notes file.
type File struct {
	Version int
	Subject Subject
	Source  Source
	Notes   []Note

	root node
}

// Token returns the hash by which a writer proves that it has seen a file's content. A missing
// file has the token of no bytes.
func Token(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Parse reads a notes file. An error at a known line is a fault.Problem.
func Parse(data []byte) (*File, error) { return parse(textfile.Read(data)) }

func parse(text string) (*File, error) {
	root, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	if root.first("format") != formatName {
		return nil, fault.At(1, fmt.Sprintf(`not a review notes file: "format" is not %q`, formatName))
	}
	number, err := strconv.ParseFloat(root.first("version"), 64)
	if err != nil || number < version || number != float64(int(number)) {
		return nil, fault.At(1, `"version" must be a whole number from 1`)
	}
	subject, source := root.get("subject"), root.get("source")
	f := &File{
		Version: int(number), root: root,
		Subject: Subject{subject.first("kind"), subject.first("site"), subject.first("report"), subject.first("project"), subject.first("path")},
		Source:  Source{source.first("draft", "manifest"), source.first("generator"), source.first("how")},
	}
	if root.get("notes").kind() != '[' {
		return nil, fault.At(1, `"notes" must be a list`)
	}
	line, counted := 1, 0
	for _, item := range root.get("notes").items() {
		offset := item.value.StartOffset
		if said := item.get("text"); said.value != nil {
			offset = said.value.StartOffset
		}
		line, counted = line+strings.Count(text[counted:offset], "\n"), offset
		if replies := item.get("replies").kind(); item.first("id") == "" || (replies != '[' && replies != 'n') {
			return nil, fault.At(line, `a note must be an object with an "id", and its "replies" a list`)
		}
		f.Notes = append(f.Notes, readNote(item, line))
	}
	return f, nil
}

func readNote(item node, line int) Note {
	count := func(key string) int {
		n, _ := strconv.Atoi(item.get("occurrences").first(key)) // unknown is 0
		return n
	}
	n := Note{
		ID: item.first("id"), Status: item.first("status"), Author: item.first("author"), Text: item.first("text"),
		At: item.first("at"), Anchor: readAnchor(item.get("anchor")),
		Occurrences: Occurrences{count("quote"), count("prefix"), count("suffix")}, Line: line, node: item,
	}
	for _, reply := range item.get("replies").items() {
		n.Replies = append(n.Replies, Reply{reply.first("author"), reply.first("text"), reply.first("at")})
	}
	n.Setting.Caption = item.get("setting").first("caption")
	n.Setting.Sentence = item.get("setting").first("sentence")
	n.Setting.Lookalike, _ = strconv.Atoi(item.get("setting").first("lookalike")) // unknown is 0
	for _, heading := range item.get("setting").get("headings").items() {
		n.Setting.Headings = append(n.Setting.Headings, heading.text())
	}
	return n
}

// Writable fails for a file from a newer version of the format.
func (f *File) Writable() error {
	if f.Version > version {
		return fmt.Errorf("its version is %d and this program writes version %d; use a newer program to change it", f.Version, version)
	}
	return nil
}
