package reviews

import (
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Lint returns what is wrong with the review notes in the store, SITES and REPORTS.
func Lint(ws *workspace.Workspace) (found []fault.Problem) {
	l := newLocator(ws)
	files, problems := records.AllReviews(l.ReviewRoots)
	searched, _ := records.NearReviews(l.ReviewRoots)
	for _, problem := range append(l.missingRoots(), problems...) {
		found = append(found, problem.Graded(fault.Warning))
	}
	for _, file := range files {
		if !slices.Contains(searched, file) {
			found = append(found, fault.Warningf(file.Path, 1, "search does not look this deep, inside another project or among media; move the project nearer to %s", l.Reports))
		}
		found = append(found, lintFile(l.subjectOf(file))...)
	}
	return found
}

func lintFile(s subject) (found []fault.Problem) {
	f, _, err := load(s.notes)
	if err != nil {
		return []fault.Problem{fault.In(s.notes, err).Graded(fault.Error)}
	}
	if err := f.Writable(); err != nil {
		return []fault.Problem{fault.Warningf(s.notes, 1, "%v", err)}
	}
	c, unread := s.read()
	if unread != nil {
		found = append(found, fault.Warningf(s.notes, 1, "its subject is lost: %v", unread))
	}
	seen := map[string]bool{}
	for _, n := range f.Notes {
		if seen[n.ID] {
			found = append(found, fault.Errorf(s.notes, n.Line, "another note has the id %s; give one of them another", n.ID))
		}
		seen[n.ID] = true
		for _, flaw := range n.Flaws() {
			found = append(found, fault.Errorf(s.notes, n.Line, "%v", flaw))
		}
		said := n.Text + "\n" + n.Anchor.Quote
		for _, reply := range n.Replies {
			said += "\n" + reply.Text
		}
		for _, leak := range secret.Find(said) {
			report := fault.Warningf
			if leak.IsCertain() {
				report = fault.Errorf
			}
			found = append(found, report(s.notes, n.Line,
				"%s holds what looks like %s; take it out, and revoke it if the file was ever shared",
				n.ID, leak.What))
		}
		if unread == nil && n.IsOpen() && slices.Contains(review.AnchorKinds, n.Anchor.Kind) && c.place(n).How == anchor.Orphaned {
			found = append(found, fault.Warningf(s.notes, n.Line, "%s is open but orphaned: what it points at is gone; resolve it, or add it again", n.ID))
		}
	}
	return found
}
