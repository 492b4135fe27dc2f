package db

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // the driver

	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/migrations"
)

// The journal is SQLite's default, not WAL: a search waits for a running import in any case,
// and this way a first import writes each page once, and a search creates no file. The
// page cache is tiny because a search reads few pages twice, and fresh memory is its main cost.
const options = "_pragma=busy_timeout(120000)&_pragma=cache_size(24)"

var errOutdated = errors.New("its schema is not up to date")

func openSQLite(path string) (*sqlx.DB, error) {
	// In memory, since a full disk is a likely reason to need a temporary index.
	source := "file::memory:?_pragma=temp_store(memory)&" + options
	if path != "" {
		if err := createPrivate(path); err != nil {
			return nil, fault.Cause(err)
		}
		source = index.Source(path, options)
	}
	conn, err := sqlx.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	conn.SetMaxOpenConns(1)
	return conn, nil
}

// createPrivate keeps the copy of the notes from other users. It does not open a file that
// exists, because closing it would drop the locks that SQLite holds on it in this process.
func createPrivate(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return safefile.ErrNotRegular
	}
	_, err := safefile.Claim(path, nil, 0o700)
	return err
}

func checkVersion(ctx context.Context, conn *sqlx.DB) error {
	var application, version, tables int
	if err := conn.GetContext(ctx, &application, `PRAGMA application_id`); err != nil {
		return index.Classify(err)
	}
	if application != index.ApplicationID {
		if err := conn.GetContext(ctx, &tables, `SELECT count(*) FROM sqlite_schema`); err != nil {
			return index.Classify(err)
		}
		if tables > 0 {
			return errors.New("it is another program's database, so it is left alone")
		}
		return errOutdated
	}
	// The header is asked first, because a newer schema may be one that this release cannot read.
	err := conn.GetContext(ctx, &version, `PRAGMA user_version`)
	if err == nil && version == migrations.Latest() {
		err = conn.GetContext(ctx, &version, `SELECT max(version_id) FROM goose_db_version`)
	}
	switch {
	case err != nil:
		return index.Classify(err)
	case version > migrations.Latest():
		return errors.New("a newer release of fieldnotes wrote it, so it is left alone")
	case version < migrations.Latest():
		return errOutdated
	}
	return nil
}

func migrate(ctx context.Context, conn *sqlx.DB) error {
	// A crash in here leaves a file that is simply replaced, so nothing needs to reach the disk.
	header := fmt.Sprintf(`PRAGMA synchronous = OFF; PRAGMA page_size = 8192; PRAGMA application_id = %d`, index.ApplicationID)
	if _, err := conn.ExecContext(ctx, header); err != nil {
		return index.Classify(err)
	}
	if err := migrations.Up(ctx, conn.DB); err != nil {
		if ctx.Err() != nil {
			return err
		}
		return index.Damaged("%v", err)
	}
	_, err := conn.ExecContext(ctx, fmt.Sprintf(`PRAGMA user_version = %d`, migrations.Latest()))
	return index.Classify(err)
}
