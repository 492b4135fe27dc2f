// Package kind knows which path holds which kind of record, and the documents that it yields.
package kind

import (
	"path"
	"path/filepath"
	"strings"

	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/format/review"
)

// The kinds of document.
const (
	Note    = "note"
	Review  = "review"
	Plan    = "plan"
	Journal = "journal"
)

// All lists the kinds of document.
var All = []string{Note, Review, Plan, Journal}

// Names in a store.
const (
	NotesFolder   = "notes"
	ReviewsFolder = "reviews"
	PlansFolder   = "plan-canvas"
	JournalFolder = "journal"
	LocalFolder   = "local"
	CatalogueFile = "INDEX.md"
	ChecksSuffix  = ".checks.json"
	DiffSuffix    = ".patch"
)

// Root is a folder that holds records of one kind.
type Root struct {
	Dir  string
	Kind string
	// Prefix starts the id of every record below Dir.
	Prefix string
	// Foreign marks a folder that is only searched: not written, and not held to our format.
	Foreign bool
}

// NoteRoots returns the store's notes folder, then the included folders.
func NoteRoots(store string, include []string) []Root {
	roots := []Root{{Dir: filepath.Join(store, NotesFolder), Kind: Note}}
	for _, dir := range include {
		roots = append(roots, Root{Dir: dir, Kind: Note, Prefix: includePrefix(dir, include), Foreign: true})
	}
	return roots
}

// includePrefix is the folder's name, with as many parents as tell it from the other folders.
func includePrefix(dir string, all []string) string {
	parts := strings.Split(strings.Trim(filepath.ToSlash(dir), "/"), "/")
	for from := len(parts) - 1; ; from-- {
		prefix := strings.Join(parts[from:], "/")
		shared := false
		for _, other := range all {
			shared = shared || (other != dir && strings.HasSuffix(filepath.ToSlash(other), "/"+prefix))
		}
		if !shared || from == 0 {
			return prefix + "/"
		}
	}
}

// Path returns the full path of a file below the root.
func (r Root) Path(rel string) string { return filepath.Join(r.Dir, filepath.FromSlash(rel)) }

// ID returns the id of the note at rel.
func (r Root) ID(rel string) string { return r.Prefix + Stem(rel) }

// Holds reports whether a file of this name is one of the root's records.
func (r Root) Holds(name string) bool {
	switch r.Kind {
	case Review:
		return name == review.FileName
	case Plan:
		_, isCanvas := canvas.SessionOf(name)
		return isCanvas
	case Journal:
		return name == journal.LogFile
	}
	return IsNote(name)
}

// Attached returns the stem of the record whose documents take in this file, if there is one.
func (r Root) Attached(rel string) (stem string, ok bool) {
	if r.Kind != Note || r.Foreign {
		return "", false
	}
	return strings.CutSuffix(rel, ChecksSuffix)
}

// Stem returns a file's path without its extension.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// IsNote reports whether name is a Markdown file that a person meant to keep.
func IsNote(name string) bool {
	return isMarkdown(name) && !strings.HasPrefix(name, "~$") && !IsConflictCopy(name)
}

func isMarkdown(name string) bool {
	ext := path.Ext(name)
	return ext == ".md" || strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown")
}

// IsConflictCopy reports whether name is what Syncthing, Dropbox, Nextcloud or ownCloud call the
// losing side of a conflict.
func IsConflictCopy(name string) bool {
	if !strings.Contains(name, "onflict") {
		return false
	}
	lower := strings.ToLower(name)
	return strings.Contains(lower, ".sync-conflict-") || strings.Contains(lower, "conflicted copy") ||
		strings.Contains(lower, "(case conflict") || strings.Contains(lower, "_conflict-20")
}
