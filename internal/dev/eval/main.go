// Command eval measures search quality on the project's own faults, and on the labelled sets in
// the folders that it is given. Package labelled describes their format.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/search"
)

func main() {
	misses := flag.Bool("misses", false, "list the wrong answers")
	flag.Parse()
	if err := run(context.Background(), flag.Args(), *misses); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, folders []string, misses bool) error {
	sets, err := labelled.Sets(folders...)
	if err != nil {
		return err
	}
	report := labelled.Report{}
	for _, set := range sets {
		if err := measure(ctx, set, report, misses); err != nil {
			return err
		}
	}
	_, err = fmt.Print(report)
	return err
}

func measure(ctx context.Context, set labelled.Set, report labelled.Report, misses bool) error {
	ix, err := set.Index(ctx)
	if err != nil {
		return err
	}
	defer ix.Close()
	for _, q := range set.Queries {
		result, err := search.Find(ctx, ix, search.Query{Text: q.Text})
		if err != nil {
			return err
		}
		var ids []string
		for _, hit := range result.Hits {
			ids = append(ids, hit.ID)
		}
		rank := report.Add(set.Name, q, ids, result.Confident)
		if misses && rank != 1 && (len(q.Relevant) > 0 || result.Confident) {
			fmt.Fprintf(os.Stderr, "%s: rank %d, confident %t, wanted %s\n", q.ID, rank, result.Confident, q.Relevant)
		}
	}
	return nil
}
