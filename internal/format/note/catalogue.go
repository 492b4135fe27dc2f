package note

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

const (
	markerPrefix = "<!-- fieldnotes:index"
	markerLine   = markerPrefix + " (generated: everything below this line is rewritten) -->"
	tableHead    = "| Date | Note | Type | Area | Status | Summary |"
	tableRule    = "|---|---|---|---|---|---|"

	conflictStart = "<<<<<<< "
	conflictEnd   = ">>>>>>> "
)

// Row is one note's line in the catalogue.
type Row struct {
	Date, ID, Text string
}

// NewRow makes the row for a note whose file is at link, relative to the catalogue.
func NewRow(m Meta, link string) Row {
	segments := strings.Split(link, "/")
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	cell := plain.Markdown
	text := "| " + cell(m.Date) + " | [" + cell(m.Title) + "](" + strings.ReplaceAll(strings.Join(segments, "/"), "&", "%26") + ") | " +
		cell(m.Type) + " | " + cell(m.Area) + " | " + cell(m.Status) + " | " + cell(m.Summary) + " |"
	return Row{strings.Clone(SortDate(m.Date)), m.ID, text}
}

// Catalogue returns the content of INDEX.md: the user's part of old, the marker, then the rows,
// newest first. It sorts rows in place.
func Catalogue(old []byte, rows []Row) []byte {
	slices.SortFunc(rows, func(a, b Row) int {
		if a.Date != b.Date {
			return strings.Compare(b.Date, a.Date)
		}
		if a.ID != b.ID {
			return strings.Compare(a.ID, b.ID)
		}
		return strings.Compare(a.Text, b.Text)
	})
	if at := bytes.Index(old, []byte("\n"+markerPrefix)); at >= 0 && utf8.Valid(old[:at]) && !bytes.Contains(old[at:], []byte("\n"+conflictEnd)) { // spares decoding the old table
		if end := bytes.IndexByte(old[at+1:], '\n'); end >= 0 {
			old = old[:at+end+2]
		}
	}
	withTable := func(text string) (string, error) {
		newline := textfile.LineEnd(text)
		lines := append(make([]string, 0, len(rows)+3), keptPart(text, newline)+tableHead, tableRule)
		for _, row := range rows {
			lines = append(lines, row.Text)
		}
		return strings.Join(append(lines, ""), newline), nil
	}
	if data, err := textfile.Edit(old, withTable); err == nil {
		return data
	}
	text, _ := withTable(textfile.Decode(old)) // a title that Windows-1252 cannot hold turns the file into UTF-8
	return []byte(text)
}

// keptPart returns the text above the table, ending with the marker's line.
func keptPart(text, newline string) string {
	if text == "" {
		return "# Field notes" + newline + newline + markerLine + newline
	}
	for l := range linesOf(text) {
		if !strings.HasPrefix(l.text, markerPrefix) {
			continue
		}
		if strings.Contains(text[l.end:], "\n"+conflictEnd) {
			return closeConflict(text[:l.end]) + newline
		}
		return text[:l.end] + newline
	}
	var kept strings.Builder
	inTable := false
	for l := range linesOf(text) {
		content := strings.TrimSpace(l.text)
		inTable = isTableHead(content) || (inTable && strings.HasPrefix(content, "|"))
		if !inTable && !isOldListing(content) {
			kept.WriteString(text[l.start:l.next])
		}
	}
	return fmt.Sprint(strings.TrimRight(kept.String(), "\r\n"), newline, newline, markerLine, newline)
}

// closeConflict drops the opening line of a merge conflict whose other lines lie below the
// marker, and so are about to go. That happens when two clones each create the file.
func closeConflict(above string) string {
	var opening line
	for l := range linesOf(above) {
		if strings.HasPrefix(l.text, conflictStart) {
			opening = l
		} else if strings.HasPrefix(l.text, conflictEnd) {
			opening = line{}
		}
	}
	return above[:opening.start] + above[opening.next:]
}

func isTableHead(content string) bool {
	return strings.EqualFold(strings.ReplaceAll(content, " ", ""), strings.ReplaceAll(tableHead, " ", ""))
}

// isOldListing recognises "- date · type · area · status — title".
func isOldListing(content string) bool {
	fields, _, titled := strings.Cut(content, " — ")
	fields, listed := strings.CutPrefix(fields, "- ")
	parts := strings.Split(fields, " · ")
	return titled && listed && len(parts) == 4 && IsDate(parts[0]) && (slices.Contains(Types, parts[1]) || slices.Contains(Statuses, parts[3]))
}
