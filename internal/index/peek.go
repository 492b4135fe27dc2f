package index

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"fieldnotes/migrations"
)

// ApplicationID is "fnts" in the file's header: only such a database is ever read or replaced.
const ApplicationID = 0x666e7473

// Source returns the driver's name for a database file with options. It goes through url.URL, or
// a "?", "#" or "%" in the path would open another file.
func Source(path, options string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String()
}

// Known is a note's file as it was when it was mirrored, and what it held then.
type Known struct {
	Path                                     string
	Stamp                                    int64
	Title, Type, Area, Status, Date, Summary string
}

// Memory is what an index knows of files, by their paths. The index need not be up to date, since
// a stamp tells whether a file is still as it was.
type Memory map[string]*Known

// Of returns what is known of a file that has this stamp now, or nil if it has to be read.
func (m Memory) Of(path string, stamp uint64) *Known {
	if known := m[path]; known != nil && stamp != 0 && uint64(known.Stamp) == stamp {
		return known
	}
	return nil
}

// PeekNotes returns what the index in a file knows of the notes.
func PeekNotes(path string) Memory {
	return peek(path, `SELECT path, stamp, title, type, area, status, date, summary
		FROM docs JOIN files ON key = file WHERE kind = 'note' AND lines_before = 0`)
}

// PeekOtherThan returns the paths and stamps of the sound files that hold no document of a type.
func PeekOtherThan(path, docType string) Memory {
	return peek(path, `SELECT path, stamp FROM files
		WHERE problem = '' AND key NOT IN (SELECT file FROM docs WHERE type = ?)`, docType)
}

// PeekMirrors reports whether the index in a file has mirrored any file of a folder.
func PeekMirrors(path, dir string) bool {
	const query = `SELECT path FROM files WHERE instr(path, ?) = 1 LIMIT 1`
	return len(peek(path, query, dir+string(filepath.Separator))) > 0
}

// peek neither waits for a lock nor writes. Of an index that is missing, busy, damaged or of
// another release it knows nothing, which costs the caller only time.
func peek(path, query string, args ...any) Memory {
	conn, err := sqlx.Open("sqlite", Source(path, "mode=ro&_pragma=cache_size(-16384)"))
	if err != nil {
		return nil
	}
	defer func() { _ = conn.Close() }()
	const ours = `SELECT application_id = ? AND user_version = ? FROM pragma_application_id, pragma_user_version`
	var usable bool
	var rows []*Known
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() ||
		conn.Get(&usable, ours, ApplicationID, migrations.Latest()) != nil || !usable ||
		conn.Select(&rows, query, args...) != nil {
		return nil
	}
	memory := make(Memory, len(rows))
	for _, row := range rows {
		memory[row.Path] = row
	}
	return memory
}
