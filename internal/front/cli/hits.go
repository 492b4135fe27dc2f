package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

func (p *printer) answer(ws *workspace.Workspace, answer app.Answer) {
	if len(answer.Faults) > 0 {
		p.faultsOf(answer)
	}
	switch {
	case len(answer.Hits) == 0:
		p.nothingFound(ws, answer.Query)
	case answer.Query == "":
		for _, hit := range answer.Hits {
			p.listed(hit)
		}
		p.rest(answer.Total - len(answer.Hits))
	default:
		p.hits(answer)
	}
	if answer.Explanation != nil {
		p.explanation(answer)
	}
}

func (p *printer) nothingFound(ws *workspace.Workspace, query string) {
	_, noNotes := os.Stat(ws.Path(records.NotesFolder))
	switch {
	case noNotes != nil && len(ws.Settings.Include) == 0 && (query == "" || ws.Stores().Joined() == nil):
		p.linef("No notes yet in %s.", shortPath(ws.Dir))
		p.linef("Record one with `fieldnotes new`, or search the documents that you have with --include PATH.")
	case query == "":
		p.linef("No notes match.")
	default:
		p.linef("No notes match. Once you have the answer, record it with `fieldnotes new`.")
	}
}

func (p *printer) listed(hit app.Hit) {
	date, title := fmt.Sprintf("%-10s", hit.Date), plain.Shorten(hit.Title, 160)
	p.linef("%s  %s  %s", p.paint(dim, date), p.paint(bold, title), p.state(hit))
	p.linef("            %s", plain.Facts(p.paint(dim, hit.ID), p.recalled(hit.Recalled)))
}

func (p *printer) hits(answer app.Answer) {
	// The eye should land on the answer, so only the first few hits are shown in full.
	inFull := 3
	if answer.Confident {
		inFull = 1
		label := "Sure match:"
		if len(answer.Faults) > 0 {
			label = "Sure match, for one of them:"
		}
		p.linef("%s\n", p.paint(green, label))
	} else {
		p.linef("%s\n", p.paint(dim, "No sure match; these are only the nearest notes."))
	}
	for i, hit := range answer.Hits {
		if i > 0 {
			p.linef("")
		}
		if i == 1 && answer.Confident {
			p.linef("%s\n", p.paint(dim, "Also near:"))
		}
		p.hit(hit, i < inFull && hit.Verdict != "rejected")
		if i == 0 {
			p.remarks(answer)
		}
	}
	p.rest(answer.Total - len(answer.Hits))
}

func (p *printer) hit(hit app.Hit, inFull bool) {
	p.title(hit.Title, hit.Section)
	p.linef("  %s", plain.Facts(p.state(hit), p.paint(dim, hit.Date)))
	p.patchWarning(hit)
	if hit.Verdict == "rejected" {
		p.linef("  %s", p.paint(yellow, "Rejected for this failure; `fieldnotes note undo "+plain.ShellWord(hit.Ref)+"` takes that back."))
	}
	if hit.Snippet != "" {
		p.linef("  %s %s", p.paint(dim, ">"), p.marked(hit.Hit))
	}
	switch {
	case inFull && hit.Kind == records.Failure:
		p.block("  "+p.paint(green, "Passed after:")+" ", "                ", hit.Fix)
	case inFull && hit.Fix != "" && note.Retired(hit.Status):
		p.linef("  %s", hit.History())
		p.block("  "+p.paint(dim, "Its fix was:")+" ", "               ", hit.Fix)
	case inFull && hit.Fix != "":
		p.block("  "+p.paint(green, "Fix:")+" ", "       ", hit.Fix)
	case inFull && hit.Summary != "" && hit.Summary != hit.Snippet:
		p.linef("  %s", plain.Shorten(hit.Summary, 300))
	}
	p.linef("  %s", p.paint(dim, placeOf(hit)))
}

func placeOf(hit app.Hit) string {
	if hit.Kind == records.Failure {
		return "fieldnotes failures show " + hit.ID
	}
	if hit.Line == 0 {
		return shortPath(hit.Path)
	}
	return fmt.Sprintf("%s:%d", shortPath(hit.Path), hit.Line)
}

// remarks says how the first hit differs from the query, and which other notes quote its failure.
func (p *printer) remarks(answer app.Answer) {
	if len(answer.Differs) > 0 {
		p.linef("  %s %s", p.paint(yellow, "Differs:"), answer.Differences())
	}
	if len(answer.Also) > 0 {
		p.linef("  Also recorded in: %s", strings.Join(answer.Also, ", "))
	}
}

// title names a note, or one section of it.
func (p *printer) title(title, section string) {
	if section == "" || section == title {
		p.linef("%s", p.paint(bold, title))
	} else {
		p.linef("%s › %s", title, p.paint(bold, section))
	}
}

// state is a hit's status, type and area.
func (p *printer) state(hit app.Hit) safe {
	status := p.paint(yellow, hit.Status)
	if note.Retired(hit.Status) {
		status = p.paint(dim, hit.Status+" (retired)")
	}
	what := hit.Type
	if hit.Kind != records.Note {
		what = plain.Facts(hit.Kind, hit.Type)
	}
	if hit.Patch != nil {
		what = "" // its verdict says so
	}
	if hit.Unclassified {
		status, what = "", "included"
	}
	if hit.Area != note.DefaultArea {
		what = plain.Facts(what, hit.Area)
	}
	if hit.Joined {
		what = plain.Facts(what, "your store")
	}
	return plain.Facts(status, p.patchState(hit.Patch), p.paint(dim, what))
}

func (p *printer) marked(hit find.Hit) safe {
	var out safe
	done := 0
	for _, mark := range hit.Marks {
		out += safe(plain.Line(hit.Snippet[done:mark.Start])) + p.paint(highlight, hit.Snippet[mark.Start:mark.End])
		done = mark.End
	}
	return out + safe(plain.Line(hit.Snippet[done:]))
}

func (p *printer) rest(more int) {
	if more > 0 {
		p.linef("\n%s", p.paint(dim, fmt.Sprintf("%d more; --limit shows them.", more)))
	}
}

// shortPath returns path relative to the working directory if it lies below that.
func shortPath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(rel) && rel != "." {
			return rel
		}
	}
	return path
}
