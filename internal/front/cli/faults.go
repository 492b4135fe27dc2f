package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/triage"
	"fieldnotes/internal/text/plain"
)

// faultLayout says how the rows of a triage are printed.
type faultLayout struct {
	markdown, namesFiles bool
	// noPlaces is for an output of which only a part was searched.
	noPlaces bool
}

func (l faultLayout) place(f app.Fault) string {
	if l.noPlaces {
		return ""
	}
	if l.namesFiles && f.File != triage.Stdin {
		return fmt.Sprintf("%s:%d", shortPath(f.File), f.Line)
	}
	return fmt.Sprint("line ", f.Line)
}

func number(n int) string { return humanize.Comma(int64(n)) }

func (p *printer) triage(report triage.Report, layout faultLayout) {
	_, unit, _ := strings.Cut(plain.Count(report.Lines, "line"), " ")
	p.linef("%s, in %s %s", p.paint(bold, app.Tally(report.Faults)), number(report.Lines), unit)
	if len(report.Faults) == 0 {
		return
	}
	p.linef("")
	if layout.markdown {
		p.faultTableHead()
	}
	p.faults(report.Faults, layout)
	if report.Ungrouped > 0 {
		p.linef("\nOnly the first %s distinct faults are told apart. Errors and warnings beyond them: %s.",
			number(triage.MostFaults), number(report.Ungrouped))
	}
	if first := report.Faults[0]; first.State == app.NewFault && !layout.markdown {
		place := plain.ShellWord(fmt.Sprintf("%s:%d", shortPath(first.File), first.Line))
		if first.File == triage.Stdin {
			place = "FILE:LINE"
		}
		p.linef("\n%s", p.paint(dim, "Record one: fieldnotes new TITLE --from-log "+place))
	}
}

// faultsOf prints the rows of a paste, above its hits.
func (p *printer) faultsOf(answer app.Answer) {
	p.linef("%s\n", p.paint(bold, "Several faults: "+app.Tally(answer.Faults)))
	p.faults(answer.Faults, faultLayout{})
	if answer.MoreFaults > 0 {
		p.linef("%s", p.paint(dim, number(answer.MoreFaults)+" more; `fieldnotes triage` shows them."))
	}
	p.linef("")
}

// logChanges prints nothing if there is nothing new, so that a scheduler sends no mail.
func (p *printer) logChanges(report triage.Report, layout faultLayout) {
	if len(report.Faults) > 0 {
		p.triage(report, layout)
	} else if report.Ungrouped > 0 {
		p.linef("The logs have over %s distinct faults, so a new one may have been missed.", number(triage.MostFaults))
	}
}

func (p *printer) faults(faults []app.Fault, layout faultLayout) {
	countWidth, placeWidth := 3, 0
	for _, f := range faults {
		countWidth, placeWidth = max(countWidth, len(number(f.Count))), max(placeWidth, len(layout.place(f)))
	}
	for _, f := range faults {
		if layout.markdown {
			p.faultTableRow(f, layout)
			continue
		}
		label := map[app.FaultState]safe{
			app.NewFault: p.paint(red, "NEW") + "   ", app.RemediedFault: p.paint(yellow, "remedy"),
			app.KnownFault: p.paint(green, "known") + " ",
		}[f.State]
		facts := fmt.Sprintf("%*s×  %-*s", countWidth, number(f.Count), placeWidth, layout.place(f))
		if layout.noPlaces {
			facts = strings.TrimRight(facts, " ")
		}
		p.linef("%s %s  %s%s", label, p.paint(dim, facts), plain.Shorten(f.Text, 240), p.paint(dim, remarkOn(f)))
		if f.State == app.NewFault || f.Harmless {
			continue
		}
		for _, line := range knowledgeOf(f) {
			p.linef("%s%s", safe(strings.Repeat(" ", len("remedy ")+countWidth+3)), line)
		}
	}
}

func remarkOn(f app.Fault) string {
	switch {
	case f.Harmless:
		return " (harmless)"
	case f.HasManyNames():
		return " (and with other names)"
	}
	return ""
}

// knowledgeOf words the note or the remedy of a row, a line each.
func knowledgeOf(f app.Fault) []string {
	fix := plain.Shorten(plain.Fold(f.Fix), 200)
	if f.State == app.RemediedFault {
		return []string{"Passed after: " + fix, "fieldnotes failures show " + f.Failure}
	}
	title := strings.Join(slices.Compact([]string{f.Title, f.Section}), " › ")
	lines := []string{plain.Facts(strings.TrimSuffix(title, " › "), plain.Labelled("Fix:", nonEmpty(fix)...))}
	if len(f.Differs) > 0 {
		lines = append(lines, "Differs: "+f.Answer.Differences())
	}
	return append(lines, "fieldnotes show "+plain.ShellWord(f.Answer.Hits[0].Ref))
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (p *printer) faultTableHead() {
	p.linef("| State | Count | Where | Fault | What is known |\n|---|---:|---|---|---|")
}

func (p *printer) faultTableRow(f app.Fault, layout faultLayout) {
	state, known := "**new**", ""
	if f.State != app.NewFault {
		state, known = string(f.State), strings.Join(knowledgeOf(f), " · ")
	}
	if f.Harmless {
		known = f.Title
	}
	p.linef("| %s | %d | %s | %s | %s |", state, f.Count,
		plain.Markdown(layout.place(f)), plain.Markdown(f.Text+remarkOn(f)), plain.Markdown(known))
}
