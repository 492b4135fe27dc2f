package failures

import (
	"path/filepath"
	"slices"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Recurring is a failure that two chats of a project have met, with its remedy.
type Recurring struct {
	ID     string `json:"id"`
	Error  string `json:"error"`
	Remedy string `json:"remedy"`
	Chats  int    `json:"chats"`
}

// recurringPath is that of the list of a project's recurring failures, which spares a chat's start the reading of all.
func recurringPath(dir, project string) string {
	return filepath.Join(dir, recurringFolder, digest(project))
}

// listRecurring puts a record first on the list of the project in which it was last seen, if it belongs there.
func (l *ledger) listRecurring(r *failed.Record) error {
	const mostListed = 20
	if len(r.Steps) == 0 || r.Minor || r.Chats(failed.Anywhere) < 2 || r.Chats(l.projects.with(r.Folder)) < 2 {
		return nil
	}
	path := recurringPath(l.dir, l.projects.of(r.Folder))
	ids := readJSON[[]string](path)
	if len(ids) > 0 && ids[0] == r.ID {
		return nil
	}
	ids = slices.Insert(slices.DeleteFunc(ids, func(id string) bool { return id == r.ID }), 0, r.ID)
	return l.putJSON(path, ids[:min(len(ids), mostListed)])
}

// RecurringHere returns the three failures of this project that most chats have met, among those with a remedy.
func RecurringHere(ws *workspace.Workspace) (found []Recurring) {
	const most, longestError, longestRemedy = 3, 60, 120
	projects := projectCache{}
	isHere := projects.with(ws.WorkDir)
	for _, id := range readJSON[[]string](recurringPath(ws.FailuresDir(), projects.of(ws.WorkDir))) {
		_, isID := failed.IDOf(id + failed.Suffix)
		if r := known(ws, id); isID && r != nil {
			if m := r.Advice(r.Clues(), isHere); m != nil && !m.Minor && !r.Minor {
				found = append(found, Recurring{id, r.Gist(longestError), plain.Shorten(m.InShort(), longestRemedy), r.Chats(isHere)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Recurring) int { return b.Chats - a.Chats })
	return found[:min(len(found), most)]
}

// Line words it for the brief.
func (r Recurring) Line() string { return `"` + r.Error + `" ` + r.Remedy }
