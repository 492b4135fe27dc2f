package labelled

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/text/jsonio"
)

// Set is some notes, and queries whose right answers are known.
type Set struct {
	Name    string
	Notes   []Note
	Queries []Query
}

// Note is a note of a Set.
type Note struct{ ID, Title, Body string }

// Query is a text, and the ids of the notes that answer it, if any do.
type Query struct {
	ID, Text string
	Relevant []string
}

// Sets returns the project's own sets, and each set below the folders.
func Sets(folders ...string) (sets []Set, err error) {
	sets = FaultSets()
	for _, folder := range folders {
		files, _ := filepath.Glob(filepath.Join(folder, "*", "queries.jsonl"))
		if files == nil {
			return nil, fmt.Errorf("%q holds no SET/queries.jsonl; name the sets with DATA=FOLDER", folder)
		}
		for _, file := range files {
			set := Set{Name: filepath.Base(filepath.Dir(file))}
			if set.Queries, err = Rows[Query](file); err != nil {
				return nil, err
			}
			if set.Notes, err = Rows[Note](filepath.Join(filepath.Dir(file), "corpus.jsonl")); err != nil {
				return nil, err
			}
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// Index writes the notes as a store, and returns a temporary index of it.
func (s Set) Index(ctx context.Context) (*db.Index, error) {
	store, err := os.MkdirTemp("", "fieldnotes-set-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(store)
	if err := os.Mkdir(filepath.Join(store, "notes"), 0o700); err != nil {
		return nil, err
	}
	for _, n := range s.Notes {
		text := fmt.Sprintf("---\ntitle: %s\ndate: 2026-01-01\n---\n\n%s\n", jsonio.Quote(n.Title), n.Body)
		if err := os.WriteFile(filepath.Join(store, "notes", filepath.Base(n.ID)+".md"), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	ix, err := db.Open(ctx, "")
	if err == nil {
		_, err = importer.Sync(ctx, ix, importer.Options{Store: store})
	}
	return ix, err
}
