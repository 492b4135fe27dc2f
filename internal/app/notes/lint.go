package notes

import (
	"context"
	"os"
	"path"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Linted is what is wrong with a store's notes.
type Linted struct {
	Checked    int
	Problems   []fault.Problem
	Duplicates []Duplicates
}

// examined is what is kept of one note until all have been read.
type examined struct {
	problems []fault.Problem
	page     *records.Page
	quoter   quoter
}

// Lint reads each of the store's notes once.
func Lint(ctx context.Context, ws *workspace.Workspace) (Linted, error) {
	var found []fault.Problem
	isNoteOrCopy := func(name string) bool { return records.IsNote(name) || records.IsConflictCopy(name) }
	all, problems := records.Named(ws.Dir, isNoteOrCopy)
	var files []records.File
	ids := map[string]records.File{}
	for _, file := range all {
		if records.IsConflictCopy(path.Base(file.Rel)) {
			found = append(found, fault.Warningf(file.Path(), 1, "a sync-conflict copy, which is not searched; merge it into its original and delete it"))
			continue
		}
		if twin, taken := ids[file.ID()]; taken {
			found = append(found, fault.Errorf(file.Path(), 1, "%s has the same id; rename one of them", twin.Path()))
		}
		files, ids[file.ID()] = append(files, file), file
	}
	perNote, unread, err := records.Map(ctx, files, func(file records.File, n *note.Note) (examined, bool) {
		page := records.NewPage(file, n)
		return examined{lintNote(page, n), page, newQuoter(file, n)}, true
	})
	if err != nil {
		return Linted{}, err
	}
	for _, problem := range append(problems, unread...) {
		found = append(found, problem.Graded(fault.Error))
	}
	pages, quoters := make([]*records.Page, len(perNote)), make([]quoter, len(perNote))
	for i, e := range perNote {
		found, pages[i], quoters[i] = append(found, e.problems...), e.page, e.quoter
	}
	duplicates, doubled := duplicatesAmong(ws, quoters)
	broken, err := brokenWikiLinks(ctx, ws, pages)
	return Linted{len(files), slices.Concat(found, doubled, broken), duplicates}, err
}

func lintNote(file *records.Page, n *note.Note) []fault.Problem {
	var found []fault.Problem
	for _, problem := range n.Check() {
		found = append(found, fault.In(file.Path(), problem).Graded(fault.Error))
	}
	for _, link := range file.Links {
		if link.Wiki {
			continue
		}
		if _, err := os.Stat(file.Resolve(link.Path)); err != nil {
			found = append(found, fault.Errorf(file.Path(), link.Line, "broken link: there is no %s; mend or remove the link", link.Path))
		}
	}
	for _, leak := range secret.Find(n.Text) {
		report := fault.Warningf
		if leak.Certain {
			report = fault.Errorf
		}
		found = append(found, report(file.Path(), leak.Line,
			"this looks like %s; take it out, and revoke it if the store was ever shared", leak.What))
	}
	return found
}
