package reviews

import (
	"cmp"
	"slices"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Shelf is all that a confined door can offer for review.
type Shelf struct {
	// Listing has the subjects with notes, and the articles and projects without. Those with the most open notes
	// come first.
	Listing
	// Documents are the paths of the included files that have no notes yet.
	Documents []string
	// Refused says of each subject that has notes but cannot be opened why that is.
	Refused []string
}

// Subjects lists what Read would open.
func Subjects(ws *workspace.Workspace) (Shelf, error) {
	listing, err := List(ws, false)
	if err != nil {
		return Shelf{}, err
	}
	l, shelf, noted := newLocator(ws), Shelf{Listing: listing}, map[[2]string]bool{}
	shelf.Files = nil
	for _, file := range listing.Files {
		noted[[2]string{file.Kind, file.Target}] = true
		subject := l.subjectOf(records.ReviewFile{Path: file.File, Kind: file.Kind, Target: file.Target})
		if err := l.admit(subject); err != nil {
			shelf.Refused = append(shelf.Refused, err.Error())
		} else {
			shelf.Files = append(shelf.Files, file)
		}
	}
	for _, subject := range records.ReviewSubjects(ws.ReviewFolders()) {
		if !noted[[2]string{subject.Kind, subject.Target}] && l.admit(l.subjectOf(subject)) == nil {
			shelf.Files = append(shelf.Files, Listed{Target: subject.Target, Kind: subject.Kind})
		}
	}
	slices.SortStableFunc(shelf.Files, func(a, b Listed) int { return cmp.Compare(b.Open, a.Open) })
	roots := slices.DeleteFunc(ws.NoteRoots(), func(r records.Root) bool { return !r.Foreign })
	included, problems := records.Notes(roots)
	shelf.Problems = append(shelf.Problems, problems...)
	for _, file := range included {
		if path := safefile.Real(file.Path()); !noted[[2]string{review.Document, path}] && l.holdsDocument(path) {
			shelf.Documents = append(shelf.Documents, path)
		}
	}
	return shelf, nil
}
