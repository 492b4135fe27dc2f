package db_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"fieldnotes/db"
)

func ExampleOpen() {
	ctx := context.Background()
	ix, err := db.Open(ctx, "") // a path would keep it between runs
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()
	if err = ix.Check(ctx); errors.Is(err, db.ErrDamaged) {
		err = ix.Reset(ctx)
	}
	fmt.Println(err)
	// Output: <nil>
}
