package db_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/db"
	"fieldnotes/importer"
)

// An index in a file keeps what was mirrored into it, until it is reset.
func ExampleOpen() {
	ctx := context.Background()
	cache, err := os.MkdirTemp("", "cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	for _, run := range []string{"first run", "second run", "after a reset"} {
		ix, err := db.Open(ctx, filepath.Join(cache, "index.db")) // "" would give a temporary one
		if err != nil {
			panic(err)
		}
		if err = ix.Check(ctx); errors.Is(err, db.ErrDamaged) || run == "after a reset" {
			err = ix.Reset(ctx)
		}
		if err != nil {
			panic(err)
		}
		report, err := importer.Sync(ctx, ix, importer.Options{Store: "../docs/example"})
		if err != nil {
			panic(err)
		}
		fmt.Printf("%s: %d files read\n", run, report.Added)
		ix.Close()
	}
	// Output:
	// first run: 4 files read
	// second run: 0 files read
	// after a reset: 4 files read
}
