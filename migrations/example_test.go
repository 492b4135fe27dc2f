package migrations_test

import (
	"context"
	"database/sql"
	"fmt"

	_ "modernc.org/sqlite"

	"fieldnotes/migrations"
)

func ExampleUp() {
	database, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		panic(err)
	}
	defer func() { _ = database.Close() }()
	database.SetMaxOpenConns(1) // each connection would have a memory of its own

	tables := func() (count int) {
		if err := database.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE type = 'table'`).Scan(&count); err != nil {
			panic(err)
		}
		return count
	}
	for _, state := range []string{"empty", "up to date"} {
		before := tables()
		if err := migrations.Up(context.Background(), database); err != nil {
			panic(err)
		}
		fmt.Printf("%s database gains tables: %v\n", state, tables() > before)
	}
	fmt.Println("the schema has a version:", migrations.Latest() > 0)
	// Output:
	// empty database gains tables: true
	// up to date database gains tables: false
	// the schema has a version: true
}
