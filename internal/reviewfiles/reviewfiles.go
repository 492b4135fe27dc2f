// Package reviewfiles finds the files of review notes, without walking the video and transcript
// trees among which they lie.
package reviewfiles

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/kind"
)

// Folder is the folder of a store that holds the notes on documents.
const Folder = kind.ReviewsFolder

// Roots are the folders below which notes files lie. Any may be empty or missing.
type Roots struct{ Documents, Sites, Reports string }

// File is a notes file.
type File struct {
	Path string
	// Kind is review.Article, review.Project or review.Document.
	Kind string
	// Target names the subject to the review commands. A document's is the folder of its notes
	// within the store, because its own path is known only to those who read the file.
	Target string
}

// The bounds of List below Reports.
const (
	deepest = 4
	crowd   = 256
)

// bulky reports whether a folder's name promises media or machine output, not projects.
func bulky(name string) bool {
	return slices.Contains([]string{"takes", "clips", "frames", "segments", "renders", "media", "audio", "transcripts", "cache", "venv"}, name)
}

// List returns the notes files, quickly enough for every search. Below Reports it goes four
// folders deep, and not into a project, a folder named for media, or a folder of more than 256
// entries that has no project among the first 256.
func List(roots Roots) ([]File, []fault.Problem) { return (&lister{bounded: true}).list(roots) }

// ListAll is List without the bounds.
func ListAll(roots Roots) ([]File, []fault.Problem) { return new(lister).list(roots) }

// Subjects returns the articles and video projects within List's bounds, with or without notes.
// Each Path is the file that is reviewed.
func Subjects(roots Roots) []File {
	subjects, _ := (&lister{bounded: true, subjects: true}).list(Roots{Sites: roots.Sites, Reports: roots.Reports}) // List reports the problems
	return subjects
}

type lister struct {
	bounded, subjects bool
	files             []File
	problems          []fault.Problem
}

func (l *lister) list(roots Roots) ([]File, []fault.Problem) {
	l.documents(roots.Documents, Folder)
	for _, site := range l.read(roots.Sites, -1) {
		reports := filepath.Join(roots.Sites, site.Name(), "reports")
		for _, report := range l.read(reports, -1) {
			l.add(filepath.Join(reports, report.Name()), review.Article, site.Name()+"/"+report.Name())
		}
	}
	l.projects(roots.Reports, "", 0)
	slices.SortFunc(l.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(l.files, func(a, b File) bool { return a.Path == b.Path }), l.problems
}

func (l *lister) documents(dir, target string) {
	for _, entry := range l.read(dir, -1) {
		if entry.IsDir() {
			l.documents(filepath.Join(dir, entry.Name()), target+"/"+entry.Name())
		} else if entry.Name() == review.FileName {
			l.add(dir, review.Document, target)
		}
	}
}

// projects looks at the folders in dir, which is depth folders below Reports.
func (l *lister) projects(dir, target string, depth int) {
	limit := -1
	if l.bounded && depth > 0 {
		limit = crowd + 1
	}
	entries := l.read(dir, limit)
	if len(entries) == limit {
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() && isProject(filepath.Join(dir, e.Name())) }) {
			return
		}
		entries = l.read(dir, -1)
	}
	for _, entry := range entries {
		// A workspace may be a link; deeper links are not followed, so there is no loop.
		if (!entry.IsDir() && (depth > 0 || entry.Type()&fs.ModeSymlink == 0)) || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			continue
		}
		below, name := filepath.Join(dir, entry.Name()), path.Join(target, entry.Name())
		project := isProject(below)
		if project {
			l.add(below, review.Project, name)
		}
		if !l.bounded || (!project && depth+1 < deepest && !bulky(entry.Name())) {
			l.projects(below, name, depth+1)
		}
	}
}

func isProject(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, review.ManifestName))
	return err == nil
}

func (l *lister) add(dir, subject, target string) {
	name := review.FileName
	if l.subjects {
		name = map[string]string{review.Article: review.ReportName, review.Project: review.ManifestName}[subject]
	}
	file := filepath.Join(dir, name)
	if _, err := os.Stat(file); err == nil {
		l.files = append(l.files, File{file, subject, target})
	} else {
		l.note(file, err)
	}
}

// read returns up to limit of a folder's entries, or all for a negative limit, in no order.
func (l *lister) read(dir string, limit int) []fs.DirEntry {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() { // a pipe must not be opened
		l.note(dir, err)
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		l.note(dir, err)
		return nil
	}
	defer folder.Close()
	entries, err := folder.ReadDir(limit)
	if !errors.Is(err, io.EOF) {
		l.note(dir, err)
	}
	return entries
}

func (l *lister) note(path string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		l.problems = append(l.problems, fault.Unreadable(path, err))
	}
}
