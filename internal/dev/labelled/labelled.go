// Package labelled reads the data on which the ranking is fitted and measured. A set is a
// folder with corpus.jsonl (id, title, body) and queries.jsonl (id, text, relevant); an empty "relevant" means
// that no note fits. A file of outputs has one a line: id, text, and as chunk the lines of its failure.
package labelled

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// Rows reads a file of one JSON value a line.
func Rows[T any](path string) (rows []T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if rows, err = decode[T](file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func decode[T any](r io.Reader) (rows []T, err error) {
	for dec := json.NewDecoder(r); dec.More() && err == nil; {
		var row T
		err = dec.Decode(&row)
		rows = append(rows, row)
	}
	return rows, err
}
