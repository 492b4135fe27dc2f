// Package dump is the format of JSON and JSONL exports. It also reads a list of GitHub issues as one.
package dump

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"unicode/utf8"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

// Version is the version of the format.
const Version = 1

// Opening starts a JSON export; the records and "]}" follow.
const Opening = `{"ok":true,"format":"fieldnotes-export","version":1,"notes":[`

// maxRecord has room for a note and its two companions at their largest, and for their escapes.
const maxRecord = 128 << 20

// Record is one note. Files hold its bytes; the other fields are the same note, parsed, for
// readers that want no parser of their own.
type Record struct {
	ID      string            `json:"id"`
	Title   string            `json:"title"`
	Type    string            `json:"type"`
	Area    string            `json:"area"`
	Status  string            `json:"status"`
	Date    string            `json:"date"`
	Tags    jsonio.Strings    `json:"tags"`
	Summary string            `json:"summary"`
	Extra   map[string]string `json:"extra"`
	Body    string            `json:"body"`
	// Files lists the note's companions first and the note last, the order in which to write them.
	Files []File `json:"files"`
	// Attachments are the files that the note links to.
	Attachments []File `json:"attachments,omitempty"`

	// Verdicts are what people have said of the note and failures, each as its file has it.
	Verdicts []json.RawMessage `json:"verdicts,omitempty"`
	// Issue is the number of the GitHub issue from which the record was made, if it was.
	Issue string `json:"-"`
	// Unread describes what was in the record, or should have been, and is in none of these fields.
	Unread []string `json:"-"`
}

var recordKeys = []string{
	"id", "title", "type", "area", "status", "date", "tags", "summary", "extra", "body", "files", "attachments", "verdicts",
}

// File is a file below the notes folder. Its content is in Text if that is UTF-8, else in Base64.
type File struct {
	Path   string `json:"path"`
	Text   string `json:"text,omitempty"`
	Base64 []byte `json:"base64,omitempty"`
	// Mode is the permissions in octal, if they are known.
	Mode string `json:"mode,omitempty"`
}

// WithMode returns the file with these permissions.
func (f File) WithMode(mode fs.FileMode) File {
	f.Mode = fmt.Sprintf("%04o", mode.Perm())
	return f
}

// Permissions returns those for a copy, or 0 if they are not known. A copy can always be changed by its owner, and
// never by everyone: a read-only or a FAT disk gives such modes to all its files.
func (f File) Permissions() fs.FileMode {
	mode, err := strconv.ParseUint(f.Mode, 8, 32)
	if err != nil {
		return 0
	}
	return fs.FileMode(mode).Perm()&^0o002 | 0o600
}

// NewFile returns the File that holds data.
func NewFile(path string, data []byte) File {
	if utf8.Valid(data) {
		return File{Path: path, Text: string(data)}
	}
	return File{Path: path, Base64: data}
}

// Data returns the file's content.
func (f File) Data() []byte { return append([]byte(f.Text), f.Base64...) }

// Read calls each with the records of an export: JSON, JSONL or a bare list. It holds one record
// in memory at a time.
func Read(r io.Reader, each func(Record) error) error {
	budget := &io.LimitedReader{R: textfile.NewReader(r), N: maxRecord}
	reader := reader{json.NewDecoder(budget), each, budget, 0}
	for {
		token, err := reader.Token()
		switch {
		case errors.Is(err, io.EOF) && budget.N > 0:
			return nil
		case err != nil:
		case token == json.Delim('['):
			err = reader.list()
		case token == json.Delim('{'):
			err = reader.object()
		default:
			err = errors.New("it is not a JSON object")
		}
		if err != nil && budget.N == 0 {
			err = errors.New("it is larger than the 128 MiB limit on one note's record")
		} else if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return fmt.Errorf("record %d: %w", reader.count+1, err)
		}
	}
}

type reader struct {
	*json.Decoder
	each   func(Record) error
	budget *io.LimitedReader
	count  int
}

// value reads the next value. The decoder gives up on deep nesting too, but not by our limit's name.
func (r *reader) value() (data json.RawMessage, err error) {
	if err = r.Decode(&data); err != nil {
		start, _ := io.ReadAll(io.LimitReader(r.Buffered(), 1<<20))
		return nil, cmp.Or(jsonio.CheckDepth(string(start)), err)
	}
	return data, nil
}

func (r *reader) yield(data []byte) error {
	var keys map[string]json.RawMessage
	_ = json.Unmarshal(data, &keys) // decoding the record words any error better
	record, isIssue := decodeIssue(data, keys)
	if !isIssue {
		if err := jsonio.Decode(data, &record); err != nil {
			return errors.New(jsonio.Message(err))
		}
		record.Unread = unread(keys, recordKeys)
	}
	if err := r.each(record); err != nil {
		return err
	}
	r.count, r.budget.N = r.count+1, maxRecord
	return nil
}

// list reads records up to the closing bracket.
func (r *reader) list() error {
	for r.More() {
		data, err := r.value()
		if err != nil {
			return err
		}
		if err := r.yield(data); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

// object reads up to the closing brace of a whole export, or of one record of a JSONL export.
func (r *reader) object() error {
	keys, whole := map[string]json.RawMessage{}, false
	for r.More() {
		key, err := r.Token()
		if err != nil {
			return err
		}
		if key == "notes" {
			if open, err := r.Token(); err != nil || open != json.Delim('[') {
				return errors.New(`"notes" must be a list`)
			}
			whole, err = true, r.list()
		} else {
			keys[fmt.Sprint(key)], err = r.value()
		}
		if err != nil {
			return err
		}
		var version int
		if key == "version" && json.Unmarshal(keys["version"], &version) == nil && version > Version && keys["format"] != nil {
			return fmt.Errorf("the export has version %d, which needs a newer fieldnotes", version)
		}
	}
	if _, err := r.Token(); err != nil || whole {
		return err
	}
	data, err := json.Marshal(keys)
	if err != nil {
		return err
	}
	return r.yield(data)
}
