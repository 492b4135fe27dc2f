package app

import (
	"context"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/store"
)

// Overview is the store at a glance.
type Overview struct {
	Store  string `json:"store"`
	Exists bool   `json:"exists"`
	Notes  int    `json:"notes"`
	AI     bool   `json:"ai"`
	find.Census
}

// Glance returns the overview.
func Glance(ctx context.Context, s *store.Store) (Overview, error) {
	census, err := find.Count(ctx, s)
	if err != nil {
		return Overview{}, err
	}
	on, err := s.AI()
	if err != nil {
		s.Warnf("%v", err)
	}
	return Overview{s.Dir, s.Exists(), census.Kinds[kind.Note], on, census}, nil
}
