package app

import (
	"context"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/workspace"
)

var dependants = notes.Dependants{
	ReviewFile: reviews.FileOn, CopyReviews: reviews.Copy, RepointFailures: failures.Repoint,
}

// RemoveNote puts a note in the trash, with its review notes.
func RemoveNote(ctx context.Context, ws *workspace.Workspace, id string) (notes.Rearranged, error) {
	return notes.Remove(ctx, ws, dependants, id)
}

// MoveNote gives a note another id or store, and takes its review notes along.
func MoveNote(ctx context.Context, ws *workspace.Workspace, id string, to notes.Destination) (notes.Rearranged, error) {
	return notes.Move(ctx, ws, dependants, id, to)
}

// MergeNotes makes one note of several, with the review notes of all.
func MergeNotes(ctx context.Context, ws *workspace.Workspace, keep string, others []string) (notes.Rearranged, error) {
	return notes.Merge(ctx, ws, dependants, keep, others)
}
