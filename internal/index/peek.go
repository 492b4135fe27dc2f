package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"fieldnotes/internal/sys/safefile"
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

// Peek is Read on the index in a file that the caller has not opened. It waits for a writer only so long, and fails
// on an index that is missing, damaged or of another release.
func Peek(path string, patience time.Duration, use func(Tx) error) error {
	return visit(path, "ro", patience, "BEGIN", ifCurrent(use))
}

// Amend is to Write what Peek is to Read.
func Amend(path string, patience time.Duration, change func(Tx) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience+time.Second)
	defer cancel()
	unlock, err := safefile.LockShared(ctx, safefile.Real(path)+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	return visit(path, "rw", patience, "BEGIN IMMEDIATE", ifCurrent(change))
}

// PeekMirrors reports whether the index in a file has mirrored any file of a folder. It neither waits for a lock nor
// writes, and so reports false of an index that is missing, busy, damaged or of a newer release.
func PeekMirrors(path, dir string) (mirrors bool) {
	const query = `SELECT application_id = ? AND user_version <= ?
		AND EXISTS (SELECT 1 FROM files WHERE instr(path, ?) = 1) FROM pragma_application_id, pragma_user_version`
	err := visit(path, "ro", 0, "BEGIN", func(tx Tx) error {
		return tx.Get(&mirrors, query, ApplicationID, migrations.Latest(), dir+string(filepath.Separator))
	})
	return err == nil && mirrors
}

func ifCurrent(use func(Tx) error) func(Tx) error {
	return func(tx Tx) error {
		var application, version int
		err := errors.Join(tx.Get(&application, `PRAGMA application_id`), tx.Get(&version, `PRAGMA user_version`))
		if err != nil {
			return err
		}
		if application != ApplicationID || version != migrations.Latest() {
			return errors.New("it is no index of this release")
		}
		return use(tx)
	}
}

func visit(path, mode string, patience time.Duration, begin string, use func(Tx) error) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return cmp.Or(err, safefile.ErrNotRegular)
	}
	options := fmt.Sprintf("mode=%s&_pragma=busy_timeout(%d)&_pragma=cache_size(24)", mode, patience.Milliseconds())
	database, err := sqlx.Open("sqlite", Source(path, options))
	if err != nil {
		return err
	}
	defer func() { _ = database.Close() }()
	conn, err := database.Connx(context.Background())
	if err != nil {
		return err
	}
	return Tx{conn, context.Background(), map[string]*sqlx.Stmt{}}.run(begin, use)
}
