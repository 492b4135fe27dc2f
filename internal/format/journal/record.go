// Package journal is the format of the decision log: its records, their checksums and its two JSON files.
//
// A checksum is the first 16 hex digits of SHA-256 over the record without its "checksum". The record is
// written for that as compact UTF-8 JSON with sorted keys, in which only the quotation mark, the backslash
// and characters below U+0020 are escaped.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// The files of one journal's folder.
const (
	MetaFile   = "session_meta.json"
	LogFile    = "session_notes.jsonl"
	ExportFile = "session_export.json"
)

// Types lists the types of record.
var Types = []string{"artifact", "decision", "discard", "gate", "mode", "shape", "source", "tension"}

// Entry is the part of a record that the caller supplies.
type Entry struct {
	Type   string `json:"type" jsonschema:"artifact, decision, discard, gate, mode, shape, source or tension"`
	Text   string `json:"text"`
	Effect string `json:"effect,omitempty" jsonschema:"what follows from it"`
}

// Record is one line of the log.
type Record struct {
	ID        string `json:"id"`
	Time      string `json:"ts"`
	SessionID string `json:"session_id"`
	Seq       int    `json:"seq"`
	Entry
	Checksum string `json:"checksum,omitempty"`
}

// Checked returns the entry without outer white space, or the reason to refuse it.
func (e Entry) Checked() (Entry, error) {
	e = Entry{strings.TrimSpace(e.Type), strings.TrimSpace(e.Text), strings.TrimSpace(e.Effect)}
	switch {
	case !slices.Contains(Types, e.Type):
		return e, fmt.Errorf("invalid type '%s'; allowed: %s", plain.Shorten(e.Type, 60), strings.Join(Types, ", "))
	case e.Text == "":
		return e, errors.New("the text is empty; say what is to be remembered")
	case !utf8.ValidString(e.Text) || !utf8.ValidString(e.Effect):
		return e, errors.New("the text or the effect is not valid UTF-8; convert it first")
	}
	return e, nil
}

// NewRecord returns the record that puts a checked entry at seq, and its line without a line end.
func NewRecord(entry Entry, sessionID string, seq int, now time.Time) (Record, []byte) {
	r := Record{ID: idOf(seq), Time: timestamp(now), SessionID: sessionID, Seq: seq, Entry: entry}
	r.Checksum = checksum(compact(r))
	return r, compact(r)
}

// Trim returns a line without its line end, outer white space or byte order mark. A line of
// which nothing remains is no record and no fault.
func Trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte(textfile.Mark)))
}

// Parse reads one line of the log. It refuses one that a crash has cut short, but does not check the checksum.
func Parse(line []byte) (Record, error) {
	var r Record
	line = Trim(line)
	if !utf8.Valid(line) || json.Unmarshal(line, &r) != nil || r.ID == "" || r.Seq < 1 {
		return Record{}, errors.New("not a whole record")
	}
	return r, nil
}

func idOf(seq int) string { return fmt.Sprintf("n%05d", seq) }

func timestamp(now time.Time) string { return now.UTC().Format(time.RFC3339) }
