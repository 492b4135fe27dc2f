// Package labelled reads the data on which the ranking is fitted and measured. docs/ranking.md
// describes its formats.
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
