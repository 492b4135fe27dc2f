package patches

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

const historyFile = records.LocalFolder + "/history.json"

// EventKind says what an event is about.
type EventKind string

// The kinds of event.
const (
	PatchEvent EventKind = "patch"
	TreeEvent  EventKind = "tree"
	EditEvent  EventKind = "edit"
)

// Event is one change that a scheduled run saw.
type Event struct {
	Time string    `json:"time"`
	Kind EventKind `json:"kind"`
	ID   string    `json:"id,omitempty"`
	// Was is empty the first time that a patch is seen, and Status once it is no longer checked.
	Was     patch.Status `json:"was,omitempty"`
	Status  patch.Status `json:"status,omitempty"`
	Reason  patch.Reason `json:"reason,omitempty"`
	Tree    string       `json:"tree,omitempty"`
	Version string       `json:"version,omitempty"`
	Message string       `json:"message"`
}

// history is the history file: what the last run saw, and every change so far. One file holds
// both, so that a crash cannot record a change twice or lose it.
type history struct {
	Trees   map[string]treeState  `json:"trees"`
	Patches map[string]patchState `json:"patches"`
	Edits   []Edit                `json:"edits"`
	Events  []Event               `json:"events"`
	// Untold is the news that other commands recorded, for the next scheduled run to print.
	Untold []Event `json:"untold,omitempty"`
}

type treeState struct {
	Version string `json:"version"`
	Commit  string `json:"commit,omitempty"`
	Absent  bool   `json:"absent,omitempty"`
}

type patchState struct {
	Status patch.Status `json:"status"`
	Reason patch.Reason `json:"reason,omitempty"`
}

func (v *Survey) historyPath() string { return v.ws.Path(historyFile) }

func (v *Survey) readHistory() (history, error) {
	var h history
	data, err := safefile.ReadIfThere(v.historyPath())
	if data == nil {
		return h, err
	}
	if err := jsonio.Decode(data, &h); err != nil {
		return history{}, fmt.Errorf("%s: %w; mend the file, or move it away to start a new history", v.historyPath(), err)
	}
	return h, nil
}

// History is the recorded changes, oldest first.
type History struct {
	Events []Event `json:"history"`
}

// History returns every recorded change, or only those of the patch that id names.
func (v *Survey) History(id string) (History, error) {
	files, err := v.ownNotes()
	if err != nil {
		return History{}, err
	}
	h, err := v.readHistory()
	if err != nil || id == "" {
		return History{append([]Event{}, h.Events...)}, err
	}
	// A deleted note keeps its history.
	byID := map[string]records.File{}
	for _, event := range h.Events {
		if event.Kind == PatchEvent {
			byID[event.ID] = records.File{Root: v.notesRoot(), Rel: event.ID + ".md"}
		}
	}
	for _, file := range files {
		byID[file.ID()] = file
	}
	known := slices.SortedFunc(maps.Values(byID), func(a, b records.File) int { return cmp.Compare(a.ID(), b.ID()) })
	file, err := noteid.Pick(known, id)
	if err != nil {
		return History{}, err
	}
	return History{append([]Event{}, slices.DeleteFunc(h.Events, func(e Event) bool { return e.ID != file.ID() })...)}, nil
}
