package failures

import (
	"path/filepath"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Offer is what has mended a failure before. With a door's own closing line, it is five lines at most.
type Offer struct {
	ID string
	// Lead is our own sentence. Lines are stored text.
	Lead  string
	Lines []string
}

// offers reports whether there may be remedies to offer. There may be under --read-only too.
func offers(ws *workspace.Workspace) bool {
	if ws.Settings.NoFailures || !ws.Stores().SearchesFailures() {
		return false
	}
	_, err := ws.Stores().Keeper()
	return err == nil
}

// OfferFor returns the remedy for a command's error, or nil. An agent's chat is not told what it has found
// itself, since it still has that before it. A person may well have lost it from sight.
func OfferFor(ws *workspace.Workspace, r *Reading) *Offer {
	record := known(ws, r.failure.ID)
	if record == nil || record.HasMended(r.wholeChat(), r.At) && (r.By == Hook || record.Minor) {
		return nil
	}
	return offerOf(record, r.clues, r.Dir)
}

// NoteMadeOf returns the id of the note that was made of a command's failure, or "".
func NoteMadeOf(ws *workspace.Workspace, r *Reading) string {
	if record := known(ws, r.failure.ID); record != nil && record.Note == record.MadeNote {
		return record.MadeNote
	}
	return ""
}

func known(ws *workspace.Workspace, id string) *failed.Record {
	r, err := readRecord(ws.FailuresDir(), id)
	if err != nil || r.Expired(ws.Now()) || !offers(ws) {
		return nil
	}
	return r
}

// projectOf returns the git work tree around a folder, or else the folder.
func projectOf(dir string) string {
	if top := git.WorkTree(dir); top != "" {
		dir = top
	}
	return safefile.Real(dir)
}

// projectCache spares the disk a walk for each sighting.
type projectCache map[string]string

func (c projectCache) of(dir string) string {
	if c[dir] == "" {
		c[dir] = projectOf(dir)
	}
	return c[dir]
}

// with returns the test of whether a folder lies in the same project as dir.
func (c projectCache) with(dir string) func(folder string) bool {
	return func(folder string) bool { return c.of(folder) == c.of(dir) }
}

func offerOf(r *failed.Record, now failed.Clues, dir string) *Offer {
	const mostLines, longestLine, longestName = 3, 205, 30
	isHere := projectCache{}.with(dir)
	m := r.Advice(now, isHere)
	if m == nil {
		return nil
	}
	offer := &Offer{ID: r.ID, Lines: failed.Summary{Steps: m.Steps}.Remedy()}
	where, ending := "in this project", "it passed after:"
	if !isHere(m.Folder) {
		where = "in another project (" + plain.Shorten(plain.Line(filepath.Base(m.Folder)), longestName) + ")"
	}
	if m.Count(failed.Worked) == 0 {
		ending = "it did not come again after:"
	}
	offer.Lead = "Seen " + where + ", and mended " + m.Record() + ". On " + m.HelpedAt().Local().Format("2 January") + " " + ending
	switch {
	case m.Change != nil && isHere(m.Folder) && strings.HasPrefix(offer.Lines[0], "$ "):
		offer.Lead = "Last time this worked " + m.Change.Words() + " (" + m.Record() + "):"
	case m.Change != nil: // the rest of the command is another project's, or too long to show
		offer.Lead, offer.Lines = "Last time this worked "+m.Change.Words()+" ("+m.Record()+").", nil
	case len(m.Steps) == 1 && m.Steps[0].Diff != "":
		for line := range strings.SplitSeq(m.Steps[0].Diff, "\n") {
			offer.Lines = append(offer.Lines, "  "+line)
		}
	}
	if len(offer.Lines) > mostLines {
		offer.Lines = append(offer.Lines[:mostLines-1], offer.Lines[mostLines-1]+" …")
	}
	for i, line := range offer.Lines {
		offer.Lines[i] = plain.Shorten(plain.Line(strings.ReplaceAll(line, "\t", "  ")), longestLine)
	}
	return offer
}
