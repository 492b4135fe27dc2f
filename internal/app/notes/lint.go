package notes

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Lint returns how many notes the store has, and what is wrong with them.
func Lint(ctx context.Context, ws *workspace.Workspace) (checked int, found []fault.Problem, err error) {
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
	perNote, unread, err := records.Map(ctx, files, func(file records.File, n *note.Note) ([]fault.Problem, bool) {
		return lintNote(file, n), true
	})
	for _, problem := range append(problems, unread...) {
		found = append(found, problem.Graded(fault.Error))
	}
	return len(files), append(found, slices.Concat(perNote...)...), err
}

func lintNote(file records.File, n *note.Note) []fault.Problem {
	var found []fault.Problem
	for _, problem := range n.Check() {
		found = append(found, fault.In(file.Path(), problem).Graded(fault.Error))
	}
	for _, link := range n.Links() {
		if _, err := os.Stat(filepath.Join(filepath.Dir(file.Path()), filepath.FromSlash(link.Path))); err != nil {
			found = append(found, fault.Errorf(file.Path(), link.Line, "broken link: there is no %s; mend or remove the link", link.Path))
		}
	}
	for _, leak := range secret.Find(n.Text) {
		found = append(found, fault.Errorf(file.Path(), leak.Line, "this looks like %s; take it out, and revoke it if the store was ever shared", leak.What))
	}
	return found
}
