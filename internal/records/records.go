// Package records knows which files a store has, which format each is in, and the documents that
// it yields. The index and the commands that read files directly both list through it, and so see
// the same records.
package records

import (
	"path"
	"path/filepath"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/markdown"
)

// The kinds of document.
const (
	Note    = "note"
	Review  = "review"
	Plan    = "plan"
	Journal = "journal"
	Failure = "failure"
)

// Kinds lists the kinds of document.
var Kinds = []string{Note, Review, Plan, Journal, Failure}

// The stores that a search can span.
const (
	ProjectStore = "project"
	UserStore    = "user"
)

// UserMark before an id asks for the note of the user's store, although the project may have one with that id.
const UserMark = UserStore + ":"

// Names in a store.
const (
	NotesFolder    = "notes"
	ReviewsFolder  = "reviews"
	PlansFolder    = "plan-canvas"
	JournalFolder  = "journal"
	LocalFolder    = "local"
	FailuresFolder = LocalFolder + "/failures"
	// MendedFolder, within FailuresFolder, holds what is searched of the failures that have a remedy.
	MendedFolder  = "mended"
	CatalogueFile = "INDEX.md"
	ChecksSuffix  = ".checks.json"
	DiffSuffix    = ".patch"
	BaseSuffix    = ".base.json"
)

// CompanionSuffixes end the names of the files that belong to a note.
var CompanionSuffixes = []string{ChecksSuffix, DiffSuffix, BaseSuffix}

// Root is a folder that holds records of one kind.
type Root struct {
	Dir  string
	Kind string
	// Prefix starts the id of every record below Dir.
	Prefix string
	// Foreign marks a folder that is only searched: not written, and not held to our format.
	Foreign bool
	// Only, if set, names the one file of Dir that is included.
	Only string
	// Joined marks a root of the user's store that is searched beside a project's.
	Joined bool
}

// Store returns UserStore for a joined root, and otherwise ProjectStore.
func (r Root) Store() string {
	if r.Joined {
		return UserStore
	}
	return ProjectStore
}

// Path returns the full path of a file below the root.
func (r Root) Path(rel string) string { return filepath.Join(r.Dir, filepath.FromSlash(rel)) }

// ID returns the id of the note at rel. Only Markdown drops its extension, so faq.md and faq.txt differ.
func (r Root) ID(rel string) string {
	if isMarkdown(rel) {
		rel = Stem(rel)
	}
	return r.Prefix + rel
}

// Holds reports whether a file of this name is one of the root's records.
func (r Root) Holds(name string) bool {
	switch r.Kind {
	case Review:
		return name == review.FileName
	case Plan:
		_, isPlan := plan.SessionOf(name)
		return isPlan
	case Journal:
		return name == journal.LogFile
	case Failure:
		_, isRecord := failed.IDOf(name)
		return isRecord
	}
	if r.Foreign {
		return IsText(name) && !isLeftover(name)
	}
	return IsNote(name)
}

// Mirrors reports whether an import reads a file of this name.
func (r Root) Mirrors(name string) bool {
	_, isAttached := r.Attached(name)
	return isAttached || r.Holds(name)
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
	return isMarkdown(name) && !isLeftover(name)
}

// IsText reports whether name has one of the formats that are read in an included folder.
func IsText(name string) bool {
	_, known := markdown.SyntaxOf(name)
	return known
}

func isLeftover(name string) bool { return strings.HasPrefix(name, "~$") || IsConflictCopy(name) }

func isMarkdown(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown")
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
