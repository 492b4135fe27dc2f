package reviews

import (
	"cmp"
	"slices"

	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Subjects is List together with the articles and projects that have no notes yet. Those with
// the most open notes come first.
func Subjects(ws *workspace.Workspace) (Listing, error) {
	listing, err := List(ws, false)
	if err != nil {
		return Listing{}, err
	}
	noted := map[[2]string]bool{}
	for _, file := range listing.Files {
		noted[[2]string{file.Kind, file.Target}] = true
	}
	for _, subject := range records.ReviewSubjects(ws.ReviewFolders()) {
		if !noted[[2]string{subject.Kind, subject.Target}] {
			listing.Files = append(listing.Files, Listed{Target: subject.Target, Kind: subject.Kind})
		}
	}
	slices.SortStableFunc(listing.Files, func(a, b Listed) int { return cmp.Compare(b.Open, a.Open) })
	return listing, nil
}
