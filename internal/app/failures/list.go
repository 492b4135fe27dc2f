package failures

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/partial"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Last names, in place of an id, the latest failure of this shell or folder.
const Last = "last"

func ids(ws *workspace.Workspace) (found []string, err error) {
	if _, err := ws.Stores().Keeper(); err != nil {
		return nil, err
	}
	names, problems := records.Entries(ws.FailuresDir())
	for _, name := range names {
		if id, ok := failed.IDOf(name); ok {
			found = append(found, id)
		}
	}
	if len(problems) > 0 {
		return nil, problems[0]
	}
	return found, ws.Readable()
}

func unreadable(ws *workspace.Workspace, id string, err error) error {
	return fmt.Errorf("%s: %w; `fieldnotes failures forget %s` removes it",
		recordPath(ws.FailuresDir(), id), fault.Cause(err), id)
}

// List returns the failures. Those that have come back lead, first the ones with a remedy, and the minor
// ones are last. It warns of files that it cannot read.
func List(ws *workspace.Workspace) ([]*failed.Record, error) {
	return listOf(ws, func(*failed.Record) bool { return true })
}

// MostRecurring returns the five failures that most need a note, among those with a remedy.
func MostRecurring(ws *workspace.Workspace) []*failed.Record {
	const most = 5
	list, _ := listOf(ws, NeedsNote) // whoever has kept them has been told of a folder that cannot be read
	return list[:min(len(list), most)]
}

func listOf(ws *workspace.Workspace, isWanted func(*failed.Record) bool) (list []*failed.Record, err error) {
	all, err := ids(ws)
	weights := map[string]int{}
	for _, id := range all {
		r, err := readRecord(ws.FailuresDir(), id)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			ws.Warnf("%v", unreadable(ws, id, err))
		case !r.Expired(ws.Now()) && isWanted(r):
			list, weights[id] = append(list, r), weightOf(r)
		}
	}
	slices.SortStableFunc(list, func(a, b *failed.Record) int {
		return cmp.Or(weights[b.ID]-weights[a.ID], b.LastSeen.Compare(a.LastSeen))
	})
	return list, err
}

func weightOf(r *failed.Record) int {
	const remedied = 1 << 20
	switch chats := r.Chats(failed.Anywhere); {
	case r.Minor:
		return -1
	case NeedsNote(r):
		return remedied + chats
	case r.Note == "" && chats > 1 && r.Clues().Key != "":
		return chats
	}
	return min(len(r.Steps), 1)
}

// Fold splits a List into the failures to show and the number of minor ones.
func Fold(list []*failed.Record) (shown []*failed.Record, minor int) {
	shown = slices.DeleteFunc(slices.Clone(list), func(r *failed.Record) bool { return r.Minor })
	return shown, len(list) - len(shown)
}

// Neediest returns the first of the recurring failures that has no note, or nil.
func Neediest(ws *workspace.Workspace, all []Recurring) *failed.Summary {
	for _, recurring := range all {
		if r := known(ws, recurring.ID); r != nil && r.Note == "" {
			return &r.Summary
		}
	}
	return nil
}

// NeedLine words what Neediest returns.
func NeedLine(f failed.Summary) string {
	const longest = 100
	return fmt.Sprintf("failure seen %s, with no note (`fieldnotes new --from-failure %s`): %s",
		plain.Count(f.Count, "time"), f.ID, plain.Shorten(f.Title(), longest))
}

// Get returns the failure that id or a part of it names, or for Last the latest.
func Get(ws *workspace.Workspace, id string) (*failed.Record, error) {
	if id == Last {
		return latest(ws)
	}
	all, err := ids(ws)
	if err == nil {
		id, err = partial.Complete(all, id, "failure")
	}
	if err != nil {
		return nil, err
	}
	if !slices.Contains(all, id) {
		return nil, noSuch(id)
	}
	r, err := readRecord(ws.FailuresDir(), id)
	if err != nil {
		return nil, unreadable(ws, id, err)
	}
	if r.Expired(ws.Now()) {
		return nil, noSuch(id)
	}
	return r, nil
}

// IDWith returns the id of the failure that last had a fingerprint, or "".
func IDWith(ws *workspace.Workspace, fingerprint string) string {
	found, _ := listOf(ws, func(r *failed.Record) bool { return r.Fingerprint == fingerprint }) // none are kept, then
	if len(found) == 0 {
		return ""
	}
	return found[0].ID
}

func noSuch(id string) error {
	return fault.NotFound("no kept failure has the id %q; `fieldnotes failures list` shows them", id)
}

// latest takes this shell's and this folder's failures, and only without any those of the whole project.
func latest(ws *workspace.Workspace) (*failed.Record, error) {
	list, err := List(ws)
	if err != nil {
		return nil, err
	}
	shell, project := os.Getenv(ShellVariable), projectOf(ws.WorkDir)
	here, projects := safefile.Real(ws.WorkDir), projectCache{}
	for _, counts := range []func(failed.Sighting) bool{
		func(s failed.Sighting) bool {
			return shell != "" && s.Chat == digest(shell) || safefile.Real(s.Folder) == here
		},
		func(s failed.Sighting) bool { return projects.of(s.Folder) == project },
	} {
		var found *failed.Record
		var at time.Time
		for _, r := range list {
			for _, s := range slices.Backward(r.Sightings) {
				if s.At.After(at) && counts(s) {
					found, at = r, s.At
				}
			}
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, fault.NotFound("no failure has been kept in %s; run the command as `fieldnotes run -- COMMAND`, "+
		"or take an id from `fieldnotes failures list`", ws.WorkDir)
}
