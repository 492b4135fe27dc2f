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

// PeekMirrors reports whether the index in a file has mirrored any file of a folder. It neither waits for a lock nor
// writes, and so reports false of an index that is missing, busy, damaged or of a newer release.
func PeekMirrors(path, dir string) (mirrors bool) {
	conn, err := sqlx.Open("sqlite", Source(path, "mode=ro"))
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	const query = `SELECT application_id = ? AND user_version <= ?
		AND EXISTS (SELECT 1 FROM files WHERE instr(path, ?) = 1) FROM pragma_application_id, pragma_user_version`
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() &&
		conn.Get(&mirrors, query, ApplicationID, migrations.Latest(), dir+string(filepath.Separator)) == nil && mirrors
}
