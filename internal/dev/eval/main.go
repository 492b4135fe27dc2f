// Command eval measures search quality on a folder of labelled sets. docs/ranking.md describes
// their format.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/jsonio"
	"fieldnotes/search"
)

func main() {
	pooled := flag.String("pool", "logs,dups,dups-raw,small", "the sets whose confident answers are summed up")
	misses := flag.Bool("misses", false, "list the wrong answers")
	flag.Parse()
	if err := run(os.Stdout, flag.Arg(0), strings.Split(*pooled, ","), *misses); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

type document struct{ ID, Title, Body string }

type query struct {
	ID, Text string
	Relevant []string
}

// tally sums up the answers to a set's queries.
type tally struct {
	queries, answerable, first, inFive, confident, right int
	reciprocal                                           float64
}

func run(out io.Writer, data string, pooled []string, misses bool) error {
	entries, _ := os.ReadDir(data)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		_, err := os.Stat(filepath.Join(data, e.Name(), "queries.jsonl"))
		return err != nil
	})
	if len(entries) == 0 {
		return fmt.Errorf("%q holds no SET/queries.jsonl; run `make eval DATA=FOLDER`", data)
	}
	var report strings.Builder
	fmt.Fprintf(&report, "%-13s %6s %6s %7s %10s %6s %8s\n", "set", "R@1", "R@5", "MRR@10", "confident", "right", "queries")
	var pool tally
	for _, entry := range entries {
		t, err := measure(filepath.Join(data, entry.Name()), misses)
		if err != nil {
			return err
		}
		n := float64(max(1, t.answerable))
		fmt.Fprintf(&report, "%-13s %6.3f %6.3f %7.3f %10d %6d %8d\n", entry.Name(), float64(t.first)/n, float64(t.inFive)/n, t.reciprocal/n, t.confident, t.right, t.queries)
		if slices.Contains(pooled, entry.Name()) {
			pool.answerable, pool.confident, pool.right = pool.answerable+t.answerable, pool.confident+t.confident, pool.right+t.right
		}
	}
	if pool.confident > 0 {
		fmt.Fprintf(&report, "confident answers, pooled: %.1f%% right, covering %.1f%%\n",
			100*float64(pool.right)/float64(pool.confident), 100*float64(pool.right)/float64(max(1, pool.answerable)))
	}
	_, err := io.WriteString(out, report.String())
	return err
}

func measure(set string, misses bool) (t tally, err error) {
	ctx := context.Background()
	store, err := os.MkdirTemp("", "fieldnotes-eval-")
	if err != nil {
		return t, err
	}
	defer os.RemoveAll(store)
	if err := writeStore(store, set); err != nil {
		return t, err
	}
	ix, err := db.Open(ctx, "")
	if err != nil {
		return t, err
	}
	defer ix.Close()
	if _, err := importer.Sync(ctx, ix, importer.Options{Store: store}); err != nil {
		return t, err
	}
	err = eachLine(filepath.Join(set, "queries.jsonl"), func(q query) error {
		result, err := search.Find(ctx, ix, search.Query{Text: q.Text})
		if rank := t.add(q, result); misses && rank != 1 && (len(q.Relevant) > 0 || result.Confident) {
			fmt.Fprintf(os.Stderr, "%s: rank %d, confident %t, wanted %s\n", q.ID, rank, result.Confident, q.Relevant)
		}
		return err
	})
	return t, err
}

// add counts one answer, and returns the rank of its first relevant hit, or 0.
func (t *tally) add(q query, result search.Result) int {
	rank := 1 + slices.IndexFunc(result.Hits, func(hit search.Hit) bool { return slices.Contains(q.Relevant, hit.ID) })
	for counter, counts := range map[*int]bool{
		&t.queries: true, &t.answerable: len(q.Relevant) > 0, &t.first: rank == 1, &t.inFive: rank >= 1 && rank <= 5,
		&t.confident: result.Confident, &t.right: result.Confident && rank == 1,
	} {
		if counts {
			*counter++
		}
	}
	if rank > 0 {
		t.reciprocal += 1 / float64(rank)
	}
	return rank
}

func writeStore(store, set string) error {
	notes := filepath.Join(store, "notes")
	if err := os.Mkdir(notes, 0o700); err != nil {
		return err
	}
	return eachLine(filepath.Join(set, "corpus.jsonl"), func(d document) error {
		text := fmt.Sprintf("---\ntitle: %s\ndate: 2026-01-01\n---\n\n%s\n", jsonio.Quote(d.Title), d.Body)
		return os.WriteFile(filepath.Join(notes, filepath.Base(d.ID)+".md"), []byte(text), 0o600)
	})
}

func eachLine[T any](path string, use func(T) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for dec := json.NewDecoder(file); ; {
		var value T
		if err := dec.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := use(value); err != nil {
			return err
		}
	}
}
