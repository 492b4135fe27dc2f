package failures

import (
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Offer is what was done about a failure before, in under 700 characters with any door's own words.
type Offer struct {
	ID string
	// Lead is our own sentence. Lines are stored text.
	Lead  string
	Lines []string
}

// OfferOf words the remedy of a failure that a search is sure of. differs says what is not the same
// now. It returns nil if the event's chat has fixed it.
func OfferOf(ws *workspace.Workspace, e Event, id, differs string) *Offer {
	r, err := readRecord(ws.FailuresDir(), id)
	if err != nil || r.Expired(ws.Now()) || len(r.Steps) == 0 || slices.Contains(r.Fixers, digest(e.Chat)) {
		return nil
	}
	return word(r, projectOf(r.FixedIn) == projectOf(e.Dir), differs)
}

// NoteMadeOf returns the id of the note that was made of a failure, or "".
func NoteMadeOf(ws *workspace.Workspace, id string) string {
	if r, err := readRecord(ws.FailuresDir(), id); err == nil {
		return r.MadeNote
	}
	return ""
}

// projectOf returns the git work tree around a folder, or else the folder.
func projectOf(dir string) string {
	if top := git.WorkTree(dir); top != "" {
		dir = top
	}
	return safefile.Real(dir)
}

func shortCommand(command string, size int) string {
	return plain.Shorten(plain.Line(failed.FirstLine(command)), size)
}

// word gives diffs only to the project that they came from, and only the room that the steps leave.
func word(r *failed.Record, sameProject bool, differs string) *Offer {
	const room, longestLine, longestName, perLine = 480, 140, 30, len("\n| ")
	where := "in another project (" + plain.Shorten(plain.Line(filepath.Base(r.FixedIn)), longestName) + ")"
	if sameProject {
		where = "in this project"
	}
	day := r.FixedAt.Local().Format("2 January")
	offer := &Offer{ID: r.ID, Lead: "This failure was seen " + where + ". On " + day + " it passed after:"}
	left := room - len(offer.Lead)
	fit := func(lines []string) (fitting []string) {
		for _, line := range lines {
			line = plain.Shorten(plain.Line(strings.ReplaceAll(line, "\t", "  ")), longestLine)
			if left -= len([]rune(line)) + perLine; left < 0 {
				return append(fitting, "…")
			}
			fitting = append(fitting, line)
		}
		return fitting
	}
	var last []string
	if differs != "" {
		last = fit([]string{"differs: " + differs})
	}
	remedy := r.Remedy()
	for _, line := range fit(remedy) {
		offer.Lines = append(offer.Lines, line)
		for _, step := range r.Steps {
			if sameProject && left > 0 && step.Diff != "" && step.Line() == line {
				indented := "  " + strings.ReplaceAll(step.Diff, "\n", "\n  ")
				offer.Lines = append(offer.Lines, fit(strings.Split(indented, "\n"))...)
			}
		}
	}
	offer.Lines = append(offer.Lines, last...)
	return offer
}
