// Package migrations brings an index's private schema up to date. Package db calls it; other
// programs rarely need to.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"fmt"

	"github.com/pressly/goose/v3"
)

// A change to how text becomes terms needs a migration too: one that empties the index.
//
//go:embed *.sql
var files embed.FS

// Latest returns the schema version that Up reaches.
func Latest() int {
	entries, _ := files.ReadDir(".") // embedded, so it cannot fail
	return len(entries)
}

// Up applies the migrations that an SQLite database lacks. Two processes must not run it on one
// database at once.
func Up(ctx context.Context, database *sql.DB) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, database, files)
	if err != nil {
		return fmt.Errorf("load migrations: %w", err)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}
