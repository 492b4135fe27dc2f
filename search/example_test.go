package search_test

import (
	"context"
	"fmt"
	"log"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/search"
)

func ExampleFind() {
	ctx := context.Background()
	ix, err := db.Open(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()
	if _, err := importer.Sync(ctx, ix, importer.Options{Store: "../docs/example"}); err != nil {
		fmt.Println(err)
	}
	result, err := search.Find(ctx, ix, search.Query{Text: "x509: certificate has expired or is not yet valid"})
	fmt.Println(result.Hits[0].Title, result.Confident, err)
	// Output: A renewed certificate is not served until the proxy reloads true <nil>
}
