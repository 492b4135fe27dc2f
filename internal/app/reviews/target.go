// Package reviews holds the operations on review notes.
//
// A note follows its quote to another section only together with its sentence or table row. It does not
// move to a section of the same name, or to one whose heading differs only in numbers, such as a
// changelog's next release.
package reviews

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// A target that starts with one of these is looked for only among subjects of that kind.
const (
	ArticlePrefix  = "article:"
	ProjectPrefix  = "project:"
	DocumentPrefix = "document:"
)

// subject is something that can be reviewed.
type subject struct {
	review.Subject
	// name is its target, with a document's path in full.
	name string
	// content is the file that is reviewed, and notes its notes file, which need not exist.
	content, notes string
	// fence is the folder that a write must not leave.
	fence string
	// refusal says why the content must not be read.
	refusal error
}

// locator finds subjects and their notes files in a workspace.
type locator struct {
	*workspace.Workspace
	records.ReviewRoots
}

func newLocator(ws *workspace.Workspace) locator { return locator{ws, ws.ReviewFolders()} }

func (l locator) article(target string) subject {
	site, report, _ := strings.Cut(target, "/")
	dir := filepath.Join(l.Sites, site, "reports", report)
	return subject{
		review.Subject{Kind: review.Article, Site: site, Report: report}, target,
		filepath.Join(dir, review.ReportName), filepath.Join(dir, review.FileName), filepath.Join(l.Sites, site), nil,
	}
}

func (l locator) project(target string) subject {
	dir := filepath.Join(l.Reports, filepath.FromSlash(target))
	return subject{
		review.Subject{Kind: review.Project, Project: target}, target,
		filepath.Join(dir, review.ManifestName), filepath.Join(dir, review.FileName), l.Reports, nil,
	}
}

// document returns the subject for a file. One that travels with the store is recorded relative to it.
func (l locator) document(file string) subject {
	file = safefile.Real(file)
	stored, home := file, l.Dir
	if l.InProject() {
		home = filepath.Dir(home)
	}
	if rel, err := filepath.Rel(safefile.Real(l.Dir), file); err == nil && safefile.Within(home, file) {
		stored = filepath.ToSlash(rel)
	}
	sum := sha256.Sum256([]byte(stored))
	notes := filepath.Join(l.Documents, fmt.Sprintf("%s-%x", note.Slug(filepath.Base(file)), sum[:6]), review.FileName)
	if !exists(notes) { // another program may have chosen the folder
		listed, _ := records.NearReviews(records.ReviewRoots{Documents: l.Documents})
		for _, other := range listed {
			if s := l.subjectOf(other); s.content == file {
				return s
			}
		}
	}
	s := subject{review.Subject{Kind: review.Document, Path: stored}, file, file, notes, l.Documents, nil}
	s.refusal = l.refusalOf(s)
	return s
}

// refusalOf keeps a clone, whose notes files may name any file, from having one outside it read.
func (l locator) refusalOf(s subject) error {
	if l.holdsDocument(s.content) {
		return nil
	}
	return l.Admit("the subject of "+s.notes, s.content)
}

// subjectOf returns the subject of a notes file.
func (l locator) subjectOf(file records.ReviewFile) subject {
	switch file.Kind {
	case review.Article:
		return l.article(file.Target)
	case review.Project:
		return l.project(file.Target)
	}
	s := subject{Subject: review.Subject{Kind: review.Document}, name: file.Target, notes: file.Path, fence: l.Documents}
	if f, _, err := load(file.Path); err == nil && f.Subject.Path != "" {
		s.Path, s.content = f.Subject.Path, safefile.Real(workspace.Expand(f.Subject.Path, safefile.Real(l.Dir)))
		s.refusal = l.refusalOf(s)
		if s.refusal == nil && !exists(s.content) {
			s = l.afterRename(s)
		}
		s.name = s.content
	}
	return s
}

// afterRename returns a subject whose document is missing with the file that git shows it renamed to, if any.
func (l locator) afterRename(s subject) subject {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // a hook may be waiting
	defer cancel()
	if now := git.RenamedTo(ctx, s.content); now != "" {
		s.content = safefile.Real(now)
		s.refusal = l.refusalOf(s)
	}
	return s
}

// resolve returns the one subject that a target names.
func (l locator) resolve(target string) (subject, error) {
	only, name := "", target
	for _, prefix := range []string{ArticlePrefix, ProjectPrefix, DocumentPrefix} {
		if rest, ok := strings.CutPrefix(target, prefix); ok {
			only, name = prefix, rest
		}
	}
	if strings.TrimSpace(name) == "" {
		return subject{}, errors.New("the target is empty; `fieldnotes review --all` shows those that have notes")
	}
	var fits []subject
	var labels []string
	offer := func(prefix string, s subject) {
		if (only == "" || only == prefix) && (exists(s.content) || exists(s.notes)) && !slices.ContainsFunc(fits, func(f subject) bool { return f.notes == s.notes }) {
			fits, labels = append(fits, s), append(labels, fmt.Sprintf("%s%s (%s)", prefix, s.name, s.content))
		}
	}
	if rel := path.Clean(filepath.ToSlash(name)); rel != "." && filepath.IsLocal(rel) {
		if l.Sites != "" && strings.Count(rel, "/") == 1 {
			offer(ArticlePrefix, l.article(rel))
		}
		if project := l.project(rel); l.Reports != "" && exists(project.content) {
			offer(ProjectPrefix, project)
		}
		if notes := filepath.Join(l.Dir, rel, review.FileName); strings.HasPrefix(rel, records.ReviewsFolder+"/") && exists(notes) {
			offer(DocumentPrefix, l.subjectOf(records.ReviewFile{Path: notes, Kind: review.Document, Target: rel}))
		}
	}
	offer(DocumentPrefix, l.document(l.Abs(name)))
	shelved, _ := records.Notes(l.NoteRoots())
	picked, err := noteid.Pick(shelved, name)
	if err == nil && (picked.ID() == name || len(fits) == 0) {
		offer(DocumentPrefix, l.document(picked.Path()))
	}
	if len(fits) == 0 && !filepath.IsAbs(name) { // as a notes file spells it
		if s := l.document(filepath.Join(safefile.Real(l.Dir), name)); exists(s.notes) {
			offer(DocumentPrefix, s)
		}
	}
	switch {
	case len(fits) == 1:
		return fits[0], nil
	case len(fits) > 1:
		return subject{}, fmt.Errorf("%q fits more than one subject; name one of them: %s", name, strings.Join(labels, " or "))
	case err != nil && !errors.Is(err, fault.ErrNotFound):
		return subject{}, err
	}
	return subject{}, fault.NotFound("%q is not an article (%s), a video project (%s), a file or a note's id; `fieldnotes review --all` shows the targets that have notes",
		plain.Shorten(name, 200), lookedIn(l.Sites, "SITES_DIR"), lookedIn(l.Reports, "REPORTS_DIR"))
}

func lookedIn(dir, variable string) string {
	if dir == "" {
		return variable + " is not set"
	}
	return "under " + dir
}

// exists reports whether there is a file at path.
func exists(path string) bool {
	info, err := safefile.Stat(path)
	return err == nil && !info.IsDir()
}

// load reads a notes file and its token. A missing file has no notes. The error is a fault.Problem.
func load(path string) (*review.File, string, error) {
	data, err := safefile.ReadIfThere(path)
	if data == nil {
		return &review.File{}, review.Token(nil), err
	}
	f, err := review.Parse(data)
	if err != nil {
		problem := fault.In(path, err).Then("mend the file or move it away")
		problem.Line = max(1, problem.Line)
		return nil, "", problem
	}
	return f, review.Token(data), nil
}
