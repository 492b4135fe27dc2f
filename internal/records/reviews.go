package records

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
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// ReviewRoots are the folders below which notes files lie. Any may be empty or missing.
type ReviewRoots struct{ Documents, Sites, Reports string }

// ReviewFile is a notes file.
type ReviewFile struct {
	Path string
	// Kind is review.Article, review.Project or review.Document.
	Kind string
	// Target names the subject to the review commands. A document's is the folder of its notes
	// within the store, because its own path is known only to those who read the file.
	Target string
}

// The bounds of NearReviews below Reports.
const (
	deepest = 4
	crowd   = 256
)

// bulky reports whether a folder's name promises media or machine output, not projects.
func bulky(name string) bool {
	return slices.Contains([]string{"takes", "clips", "frames", "segments", "renders", "media", "audio", "transcripts", "cache", "venv"}, name)
}

// NearReviews returns the files of review notes, quickly enough for every search: it does not
// walk the video and transcript trees among which they lie.
// Below Reports it goes four
// folders deep, and not into a project, a folder named for media, or a folder of more than 256
// entries that has no project among the first 256.
func NearReviews(roots ReviewRoots) ([]ReviewFile, []fault.Problem) {
	return (&lister{bounded: true}).list(roots)
}

// AllReviews is NearReviews without the bounds.
func AllReviews(roots ReviewRoots) ([]ReviewFile, []fault.Problem) { return new(lister).list(roots) }

// ReviewSubjects returns the articles and video projects within NearReviews's bounds, with or without notes.
// Each Path is the file that is reviewed.
func ReviewSubjects(roots ReviewRoots) []ReviewFile {
	subjects, _ := (&lister{bounded: true, subjects: true}).list(ReviewRoots{Sites: roots.Sites, Reports: roots.Reports}) // NearReviews reports the problems
	return subjects
}

// walkReviews is Walker.Walk within the bounds of NearReviews.
func walkReviews(root Root, visit func([]tree.Stamped)) []tree.Failure {
	roots, l := ReviewRoots{Reports: root.Dir}, &lister{bounded: true}
	if root.Prefix == sitesPrefix {
		roots = ReviewRoots{Sites: root.Dir}
	}
	files, _ := l.list(roots)
	for _, listed := range files {
		if found, err := tree.Stat(listed.Path); err == nil {
			found.Rel, _ = safefile.Below(root.Dir, listed.Path)
			visit([]tree.Stamped{found})
		}
	}
	for i, failure := range l.failures {
		l.failures[i].Rel, _ = safefile.Below(root.Dir, failure.Rel)
	}
	return l.failures
}

type lister struct {
	bounded, subjects bool
	files             []ReviewFile
	// failures have full paths.
	failures []tree.Failure
}

func (l *lister) list(roots ReviewRoots) (_ []ReviewFile, problems []fault.Problem) {
	l.documents(roots.Documents, ReviewsFolder)
	for _, site := range l.read(roots.Sites, -1) {
		reports := filepath.Join(roots.Sites, site.Name(), "reports")
		for _, report := range l.read(reports, -1) {
			l.add(filepath.Join(reports, report.Name()), review.Article, site.Name()+"/"+report.Name())
		}
	}
	l.projects(roots.Reports, "", 0)
	slices.SortFunc(l.files, func(a, b ReviewFile) int { return strings.Compare(a.Path, b.Path) })
	for _, failure := range l.failures {
		problems = append(problems, fault.Unreadable(failure.Rel, failure.Err))
	}
	return slices.CompactFunc(l.files, func(a, b ReviewFile) bool { return a.Path == b.Path }), problems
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
	_, err := safefile.Stat(filepath.Join(dir, review.ManifestName))
	return err == nil
}

func (l *lister) add(dir, subject, target string) {
	name := review.FileName
	if l.subjects {
		name = map[string]string{review.Article: review.ReportName, review.Project: review.ManifestName}[subject]
	}
	file := filepath.Join(dir, name)
	if _, err := safefile.Stat(file); err == nil {
		l.files = append(l.files, ReviewFile{file, subject, target})
	} else {
		l.note(file, err)
	}
}

// read returns up to limit of a folder's entries, or all for a negative limit, in no order.
func (l *lister) read(dir string, limit int) []fs.DirEntry {
	if info, err := safefile.Stat(dir); err != nil || !info.IsDir() { // a pipe must not be opened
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
		l.failures = append(l.failures, tree.Failure{Rel: path, Err: err})
	}
}
