package migrations_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	_ "modernc.org/sqlite"

	"fieldnotes/migrations"
)

func ExampleUp() {
	database, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	database.SetMaxOpenConns(1)
	fmt.Println(migrations.Up(context.Background(), database), migrations.Latest() > 0, database.Close())
	// Output: <nil> true <nil>
}
