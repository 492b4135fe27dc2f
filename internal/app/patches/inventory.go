package patches

import (
	"fieldnotes/internal/facts"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/records"
)

// inventory is what the notes folder holds.
type inventory struct {
	notes, companions []records.File
	// summaries goes with notes. One is nil if its note could not be read, or not in time.
	summaries []*facts.Summary
	problems  []fault.Problem
}

func (v *Survey) takeInventory() (in inventory) {
	isOurs := func(name string) bool { return records.IsNote(name) || owner(name) != "" }
	all, problems := records.Stamped(v.ws.Dir, isOurs)
	in.notes, in.problems = all[:0], problems
	for _, file := range all {
		if owner(file.Rel) == "" {
			in.notes = append(in.notes, file)
		} else {
			in.companions = append(in.companions, file)
		}
	}
	ctx, cancel := v.halfOfTheTime()
	defer cancel()
	in.summaries, _ = facts.Summaries(ctx, v.ws.IndexFile, in.notes) // those that were not reached are read later
	return in
}

// withChecksOr returns the notes that have a checks file, then those whose summary is wanted or not known.
func (in inventory) withChecksOr(wanted func(*facts.Summary) bool) []records.File {
	checked := map[string]bool{}
	for _, file := range in.companions {
		if isChecks(file.Rel) {
			checked[owner(file.Rel)] = true
		}
	}
	var first, rest []records.File
	for i, file := range in.notes {
		if checked[file.ID()] {
			first = append(first, file)
		} else if in.summaries[i] == nil || wanted(in.summaries[i]) {
			rest = append(rest, file)
		}
	}
	return append(first, rest...)
}
