// Package index is what db, importer and search share about the index without making it public:
// the connection, and the layout of what is stored.
//
// FTS5 holds only which documents have which terms: the driver has no tokenizer API, so Go analyses the
// text. Damage is noticed where SQLite would not: a posting list must have as many entries as its term's
// count, and a text must match its checksum. Every process that uses the index holds a shared lock on a
// side file, and a migration or replacement takes the exclusive one.
package index

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"fieldnotes/internal/sys/tree"
	"fieldnotes/migrations"
)

// ErrDamaged matches every error that means the index must be rebuilt.
var ErrDamaged = errors.New("the index is damaged")

// Damaged returns an error that matches ErrDamaged.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Handle is embedded in db.Index. It has no exported members, so that it adds nothing to that
// type's public API.
type Handle struct {
	db      *sqlx.DB
	park    func() Resume
	listing atomic.Pointer[tree.Listing]
}

// Resume makes a parked index usable again. If it reports false, the index has been closed.
type Resume func(context.Context) bool

// Holder is anything that embeds a Handle.
type Holder interface{ handle() *Handle }

func (h *Handle) handle() *Handle { return h }

// Attach gives a holder its connection, and the function behind Park.
func Attach(h Holder, db *sqlx.DB, park func() Resume) { h.handle().db, h.handle().park = db, park }

// Park keeps an index's connection but gives up its lock, so that it holds no other process up
// while it is idle. The index must not be used again until it has been resumed.
func Park(h Holder) Resume { return h.handle().park() }

// OfferListing spares the next import a look at a notes folder that the caller has just listed.
func OfferListing(h Holder, listing *tree.Listing) { h.handle().listing.Store(listing) }

// TakeListing returns what was offered, or nil, and only once.
func TakeListing(h Holder) *tree.Listing { return h.handle().listing.Swap(nil) }

// Conn returns a holder's connection.
func Conn(h Holder) *sqlx.DB { return h.handle().db }

// isSound reports whether an index has the schema of a new one, and passes SQLite's own check.
func isSound(ctx context.Context, conn *sqlx.DB) bool {
	const schema = `SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema`
	fresh, err := sqlx.Open("sqlite", ":memory:")
	if err != nil {
		return false
	}
	defer func() { _ = fresh.Close() }()
	fresh.SetMaxOpenConns(1)
	ask := func(db *sqlx.DB, query string) (answer string) {
		_ = db.GetContext(ctx, &answer, query) // no answer matches nothing below
		return answer
	}
	return migrations.Up(ctx, fresh.DB) == nil && ask(conn, schema) == ask(fresh, schema) &&
		ask(conn, `PRAGMA integrity_check(1)`) == "ok"
}

// Classify makes err match ErrDamaged if damage could be its cause, as it could of a missing table
// or row, a broken constraint and a value of the wrong type. If a new index fails in the same way,
// the workspace reports a bug.
func Classify(err error) error {
	if err == nil || errors.Is(err, ErrDamaged) {
		return err
	}
	damaged := errors.Is(err, sql.ErrNoRows) || strings.HasPrefix(err.Error(), "sql: Scan error")
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG:
			damaged = true
		}
		damaged = damaged || failure.Code() == sqlite3.SQLITE_IOERR_SHORT_READ
	}
	if damaged {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}

// List encodes values for "IN (SELECT value FROM json_each(?))".
func List[T ~string | ~int64](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	data, _ := json.Marshal(values) // strings and numbers always encode
	return string(data)
}
