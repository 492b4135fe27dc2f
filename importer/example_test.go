package importer_test

import (
	"context"
	"fmt"
	"log"

	"fieldnotes/db"
	"fieldnotes/importer"
)

func ExampleSync() {
	ctx := context.Background()
	ix, err := db.Open(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()
	for range 2 {
		report, err := importer.Sync(ctx, ix, importer.Options{Store: "../docs/example"})
		fmt.Println(report.Added, report.Unchanged, err)
	}
	// Output:
	// 4 0 <nil>
	// 0 4 <nil>
}

func ExampleCovers() {
	ctx := context.Background()
	ix, err := db.Open(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()
	fmt.Println(importer.Covers(ctx, ix, importer.Options{Store: "../docs/example"}))
	// Output: false <nil>
}
