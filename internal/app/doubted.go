package app

import (
	"maps"
	"slices"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Doubted is a note that has stopped helping.
type Doubted struct {
	ID  string `json:"id"`
	Why string `json:"why"`
	// Instead are the steps that did help, if any are known, and Command updates the note.
	Instead []string `json:"instead"`
	Command string   `json:"command"`
}

// doubtedNotes goes by the outcomes since each note's file was last changed, so that an update ends the doubt.
func doubtedNotes(ws *workspace.Workspace) []Doubted {
	doubted, all := []Doubted{}, failures.AllRecalls(ws)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		info, err := safefile.Stat(path)
		if err != nil {
			continue
		}
		against := all[path].Doubt(info.ModTime())
		if len(against) == 0 {
			continue
		}
		if file, err := notes.Locate(ws, path); err == nil { // else it is another project's
			ref := notes.Ref(ws, file.Root.Store(), file.ID())
			doubted = append(doubted, doubtOf(ref, file.Root.Foreign, path, against))
		}
	}
	return doubted
}

func doubtOf(ref string, isIncluded bool, path string, against []failures.NoteOutcome) Doubted {
	d := Doubted{ID: ref, Instead: []string{}, Command: "fieldnotes edit " + plain.ShellWord(ref)}
	tries := 0
	for _, o := range against {
		if o.Result == failures.NoHelp {
			tries++
		}
		if o.Instead != nil {
			d.Instead = o.Instead
		}
	}
	d.Why = "its fix was tried and failed " + plain.Count(tries, "time")
	if tries == 0 {
		d.Why = "it was passed over " + plain.Count(len(against), "time") + " in a row"
	}
	switch {
	case isIncluded:
		d.Command = "$EDITOR " + plain.ShellWord(path)
	case len(d.Instead) > 0:
		var steps []string
		for _, line := range d.Instead {
			steps = append(steps, failed.InNote(line))
		}
		d.Command = "fieldnotes set " + plain.ShellWord(ref) + " --append " + plain.ShellWord("If that does not help: "+strings.Join(steps, ", then ")+".")
	}
	return d
}
