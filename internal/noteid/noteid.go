// Package noteid says which note a typed name means.
package noteid

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/partial"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// Pick returns the one file that id names: by its id, its file's name or path, or a part of its id.
// Of two files that fit equally well, the project's is taken before the user's.
func Pick(files []records.File, id string) (records.File, error) {
	if strings.TrimSpace(id) == "" {
		return records.File{}, errors.New("the id is empty; `fieldnotes list` shows the ids")
	}
	folded := terms.Fold(filepath.ToSlash(id))
	absolute, _ := filepath.Abs(id)
	mayBePath := func(f records.File) bool { return filepath.Base(absolute) == path.Base(f.Rel) }
	for _, fits := range []func(records.File) bool{
		func(f records.File) bool { return f.ID() == id },
		func(f records.File) bool { return f.Root.Prefix+f.Rel == id || (mayBePath(f) && f.Path() == absolute) },
		func(f records.File) bool { return terms.Fold(f.ID()) == folded },
		func(f records.File) bool { return Undated(terms.Fold(f.ID())) == folded },
		func(f records.File) bool { return strings.Contains(terms.Fold(f.ID()), folded) },
	} {
		var found []records.File
		for _, f := range files {
			if fits(f) {
				found = append(found, f)
			}
		}
		found = prefer(found, func(f records.File) bool { return !f.Root.Joined })
		// A file of another format does not make the name of a Markdown note ambiguous.
		found = prefer(found, func(f records.File) bool { return records.IsNote(path.Base(f.Rel)) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return records.File{}, ambiguous(id, found)
		}
	}
	return records.File{}, fault.NotFound("no note has the id %q; `fieldnotes list` shows the ids, and `fieldnotes search` finds text", plain.Shorten(id, 200))
}

// prefer keeps only the better files, if there are any.
func prefer(files []records.File, isBetter func(records.File) bool) []records.File {
	if !slices.ContainsFunc(files, isBetter) {
		return files
	}
	return slices.DeleteFunc(files, func(f records.File) bool { return !isBetter(f) })
}

// IsPartOf reports whether name, by which Pick has found id, is only a part of it. An id is whole with or
// without its date, and so is a file's path.
func IsPartOf(id, name string) bool {
	id, name = norm.NFC.String(id), norm.NFC.String(filepath.ToSlash(name))
	return strings.Contains(terms.Fold(id), terms.Fold(name)) && id != name && Undated(id) != name
}

// CheckWhole refuses a name that is only a part of the id of the file that Pick has found by it.
func CheckWhole(found records.File, name string) error {
	if IsPartOf(found.ID(), strings.TrimPrefix(name, records.UserMark)) {
		return partial.Refusal(name, found.ID())
	}
	return nil
}

// Undated returns an id's slug, so that "spool-lock" is not confused with "spool-lock-2".
func Undated(id string) string {
	const dated = len("2026-03-03-")
	if len(id) > dated && note.IsDate(id[:dated-1]) {
		return id[dated:]
	}
	return id
}

func ambiguous(id string, found []records.File) error {
	var names []string
	for _, f := range found {
		name := f.ID()
		if name == id {
			name = f.Path()
		}
		names = append(names, name)
	}
	return partial.Ambiguous(id, "note", names)
}
