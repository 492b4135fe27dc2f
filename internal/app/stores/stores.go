// Package stores holds the operations on a store as a whole.
package stores

import (
	"context"
	"os"
	"path/filepath"

	"fieldnotes/exporter"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/store"
)

// Made says where Init made or found a store.
type Made struct {
	Store   string `json:"store"`
	Created bool   `json:"created"`
}

// Init creates the store if need be, and records that this user trusts its settings.
func Init(ctx context.Context, s *store.Store) (Made, error) {
	if err := s.Writable(); err != nil {
		return Made{}, err
	}
	notes := filepath.Join(s.Dir, kind.NotesFolder)
	_, missing := os.Stat(notes)
	err := exporter.Write(ctx, s.Dir, func(files *exporter.Files) error {
		if missing == nil {
			return nil
		}
		if err := safefile.MakeDir(notes); err != nil {
			return err
		}
		return files.Catalogue()
	})
	if err != nil {
		return Made{}, err
	}
	if err := s.Trust(); err != nil {
		s.Warnf("the store's settings still cannot point outside the project: %v", err)
	}
	return Made{s.Dir, missing != nil}, nil
}

// Switch is the state of the AI switch.
type Switch struct {
	AI bool `json:"ai"`
}

// AI reads the switch.
func AI(s *store.Store) (Switch, error) {
	if err := s.Readable(); err != nil {
		return Switch{}, err
	}
	on, err := s.AI()
	return Switch{on}, err
}

// SetAI lets agents use the store, or stops them.
func SetAI(ctx context.Context, s *store.Store, on bool) (Switch, error) {
	if err := s.Writable(); err != nil {
		return Switch{}, err
	}
	return Switch{on}, exporter.Write(ctx, s.Dir, func(files *exporter.Files) error {
		return files.Update(store.StateFile, func(old []byte) ([]byte, error) { return store.WithAI(old, on) })
	})
}
