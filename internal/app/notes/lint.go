package notes

import (
	"context"
	"path"
	"slices"
	"time"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/links"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Linted is what is wrong with a store's notes.
type Linted struct {
	Checked    int
	Problems   []fault.Problem
	Duplicates []Duplicates
}

// examined is what one note's content says, whatever the other files hold.
type examined struct {
	Invalid, Leaks []fault.Problem
	Linking        links.Linking
	Quotes         quotes
}

// Lint reads each of the store's notes that has changed since it last did, and all of them if any value is known.
func Lint(ctx context.Context, ws *workspace.Workspace, known secret.Known) (Linted, error) {
	var found []fault.Problem
	isNoteOrCopy := func(name string) bool { return records.IsNote(name) || records.IsConflictCopy(name) }
	all, problems := records.Stamped(ws.Dir, isNoteOrCopy)
	files, ids := all[:0], make(map[string]records.File, len(all))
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
	// The doctor checks the whole index meanwhile, which keeps a writer waiting.
	examination := facts.Subject[examined]{Name: "lint", Derive: examine, Patience: 30 * time.Second}
	perNote, unread, err := examination.Of(ctx, ws.IndexFile, files)
	if err != nil {
		return Linted{}, err
	}
	if !known.IsEmpty() {
		leaks := facts.Subject[[]fault.Problem]{Derive: func(file records.File, n *note.Note) []fault.Problem {
			if known.FindValues(n.Text) == nil {
				return nil
			}
			return leaksIn(file, n, known)
		}}
		withValues, _, err := leaks.Of(ctx, "", files) // unread has its problems already
		if err != nil {
			return Linted{}, err
		}
		for i, leaks := range withValues {
			if perNote[i] != nil && leaks != nil && *leaks != nil {
				perNote[i].Leaks = *leaks
			}
		}
	}
	for _, problem := range append(problems, unread...) {
		found = append(found, problem.Graded(fault.Error))
	}
	var pages []*links.Page
	var quoters []quoter
	for i, e := range perNote {
		if e == nil {
			continue
		}
		page := &links.Page{File: files[i], Linking: e.Linking}
		found = append(append(append(found, e.Invalid...), brokenPathLinks(page)...), e.Leaks...)
		pages = append(pages, page)
		if e.Quotes.Signature != "" {
			quoters = append(quoters, quoter{files[i], e.Quotes})
		}
	}
	duplicates, doubled := duplicatesAmong(ws, quoters)
	broken, err := brokenWikiLinks(ctx, ws, pages)
	return Linted{len(files), slices.Concat(found, doubled, broken, strayVerdicts(ws, ids)), duplicates}, err
}

// strayVerdicts names those that cannot be read, and those whose note has been renamed or deleted by hand.
func strayVerdicts(ws *workspace.Workspace, notes map[string]records.File) (found []fault.Problem) {
	all, unread := records.Verdicts(ws.Dir, records.VerdictsFolder, nil)
	for _, problem := range unread {
		found = append(found, problem.Graded(fault.Error))
	}
	for _, v := range all {
		if _, isThere := notes[v.ID]; !isThere {
			found = append(found, fault.Warningf(ws.Path(v.File), 1,
				"no note has the id %q, so this verdict counts for nothing; correct its \"id\", or delete it", v.ID))
		}
	}
	return found
}

func examine(file records.File, n *note.Note) examined {
	e := examined{Linking: links.LinkingOf(file, n), Quotes: quotesOf(n)}
	for _, problem := range n.Check() {
		e.Invalid = append(e.Invalid, fault.In(file.Path(), problem).Graded(fault.Error))
	}
	e.Leaks = leaksIn(file, n, secret.Known{})
	return e
}

func leaksIn(file records.File, n *note.Note, known secret.Known) (leaks []fault.Problem) {
	for _, leak := range known.Find(n.Text) {
		report := fault.Warningf
		if leak.IsCertain() {
			report = fault.Errorf
		}
		leaks = append(leaks, report(file.Path(), leak.Line,
			"this looks like %s; take it out, and revoke it if the store was ever shared", leak.What))
	}
	return leaks
}

func brokenPathLinks(page *links.Page) (found []fault.Problem) {
	for _, link := range page.Links {
		if link.Wiki {
			continue
		}
		if _, err := safefile.Stat(page.Resolve(link.Path)); err != nil && !safefile.Exists(page.Resolve(link.Path+".md")) {
			found = append(found, fault.Errorf(page.Path(), link.Line,
				"broken link: there is no %s; mend or remove the link", link.Path))
		}
	}
	return found
}
