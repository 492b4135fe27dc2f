package index

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"fieldnotes/internal/fault"
)

// Tx is a transaction on the index. It is no sql.Tx, because that starts a goroutine for every query, and a search
// makes a hundred short ones.
type Tx struct {
	conn *sqlx.Conn
	// ctx is looked at before each statement, and interrupts none.
	ctx      context.Context
	prepared map[string]*sqlx.Stmt
}

// Read runs use on one consistent state of the index.
func Read(ctx context.Context, h Holder, use func(Tx) error) error {
	return transact(ctx, h, "BEGIN", use)
}

// Write runs change as the only writer, and commits it if it succeeds.
func Write(ctx context.Context, h Holder, change func(Tx) error) error {
	return transact(ctx, h, "BEGIN IMMEDIATE", change)
}

func transact(ctx context.Context, h Holder, begin string, use func(Tx) error) error {
	conn, err := Conn(h).Connx(ctx)
	if err == nil {
		err = Tx{conn, ctx, map[string]*sqlx.Stmt{}}.run(begin, use)
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code()&0xff == sqlite3.SQLITE_ERROR {
		// SQLite reports a mistake in a statement and a lost table alike, so the index is asked.
		if isSound(ctx, Conn(h)) {
			return fault.Bug(err)
		}
	}
	return Classify(err)
}

func (tx Tx) run(begin string, use func(Tx) error) (err error) {
	committed := false
	defer func() {
		for _, statement := range tx.prepared {
			_ = statement.Close()
		}
		if !committed {
			_, _ = tx.conn.ExecContext(context.Background(), "ROLLBACK") // SQLite may have done it already
		}
		_ = tx.conn.Close()
	}()
	// These two may wait for another process, which ctx cuts short.
	if _, err = tx.conn.ExecContext(tx.ctx, begin); err != nil {
		return err
	}
	if err = use(tx); err == nil {
		_, err = tx.conn.ExecContext(tx.ctx, "COMMIT")
	}
	committed = err == nil
	return err
}

// statement prepares a query once for the whole transaction.
func (tx Tx) statement(query string) (*sqlx.Stmt, error) {
	if statement, err := tx.prepared[query], tx.ctx.Err(); statement != nil || err != nil {
		return statement, err
	}
	statement, err := tx.conn.PreparexContext(context.Background(), query)
	if err == nil {
		tx.prepared[query] = statement
	}
	return statement, err
}

// Exec runs a statement that gives no rows. No two goroutines may use a Tx at once.
func (tx Tx) Exec(query string, args ...any) error {
	statement, err := tx.statement(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// Query returns rows, which must be closed before the transaction ends.
func (tx Tx) Query(query string, args ...any) (*sql.Rows, error) {
	statement, err := tx.statement(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

// Row is one row, or the error that kept it from being read.
type Row interface{ Scan(...any) error }

type failedRow struct{ error }

func (r failedRow) Scan(...any) error { return r.error }

// QueryRow returns the first row.
func (tx Tx) QueryRow(query string, args ...any) Row {
	statement, err := tx.statement(query)
	if err != nil {
		return failedRow{err}
	}
	return statement.QueryRow(args...)
}

// Get reads the one value of the first row.
func (tx Tx) Get(value any, query string, args ...any) error {
	return tx.QueryRow(query, args...).Scan(value)
}

// Select reads all rows into a slice.
func (tx Tx) Select(rows any, query string, args ...any) error {
	statement, err := tx.statement(query)
	if err != nil {
		return err
	}
	return statement.Select(rows, args...)
}
