package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/text/plain"
)

// mostEvidence is how much is shown of each patch when there are several.
const mostEvidence = 6

func (p *printer) report(report patches.Report, inFull bool) {
	for _, result := range report.Patches {
		p.result(result, inFull)
		p.linef("")
	}
	p.trees(report)
	p.linef("%s", p.paint(bold, report.Verdict))
	if report.Counts.Missing > 1 && report.Against == "" {
		p.linef("`fieldnotes patch apply` puts back all that are MISSING.")
	}
	switch {
	case report.Checked == 0:
		p.linef("Register one with `fieldnotes new 'A title' --from-git`.")
	case report.Counts.OK > 0:
		p.linef("%s", p.paint(dim, report.Caveat))
	}
}

func (p *printer) trees(report patches.Report) {
	for _, why := range report.Absent {
		p.linef("%s", p.paint(red, why))
	}
	for _, tree := range report.Trees {
		if tree.Text == "" {
			p.linef("Tree %s, no version", shortPath(tree.Path))
		} else {
			p.linef("Tree %s, version %s (from %s)", shortPath(tree.Path), tree.Text, tree.Source)
		}
	}
}

func (p *printer) status(status patch.Status, reason patch.Reason) safe {
	look := cmp.Or(map[patch.Status]style{patch.OK: green, patch.Missing: red}[status], yellow)
	return p.paint(look, patches.Label(status, reason))
}

func (p *printer) result(result patches.Result, inFull bool) {
	p.linef("%s  %s", p.status(result.Status, result.Reason), p.paint(bold, result.ID))
	p.linef("  %s", result.Title)
	evidence := result.Evidence
	if !inFull && len(evidence) > mostEvidence {
		evidence = result.Telling()[:mostEvidence]
	}
	for _, e := range evidence {
		p.linef("    %s", evidenceText(e))
	}
	if more := len(result.Evidence) - len(evidence); more > 0 {
		p.linef("    %s", p.paint(dim, fmt.Sprintf("%d more; `fieldnotes check %s` shows them", more, plain.ShellWord(result.ID))))
	}
	p.next(result)
}

func (p *printer) next(result patches.Result) {
	p.clashes(result.Conflicts)
	if result.Next != "" {
		p.linef("  %s", result.Next)
	}
	if result.Command != "" {
		p.linef("    %s", p.paint(bold, result.Command))
	}
}

func evidenceText(e patch.Evidence) string {
	place := e.File
	if filepath.IsAbs(place) {
		place = shortPath(place)
	}
	if e.Line > 0 {
		place += fmt.Sprintf(":%d", e.Line)
	}
	if e.Sign == "" {
		return strings.TrimPrefix(place+": "+e.Detail, ": ")
	}
	sign := plain.Shorten(plain.Fold(strings.ReplaceAll(strings.TrimSpace(e.Sign), "\n", " ⏎ ")), 100)
	if e.Found && e.Detail != "" {
		return fmt.Sprintf("%s: %s, but %s: %s  in  %s", place, e.Finding(), e.Detail, sign, e.Text)
	}
	return fmt.Sprintf("%s: %s: %s", place, e.Finding(), sign)
}

// patchState is a hit's verdict, or nothing if it is not a live patch.
func (p *printer) patchState(state *app.PatchState) safe {
	if state == nil {
		return ""
	}
	return "patch " + p.status(state.Status, state.Reason)
}

// patchWarning spells out a verdict that changes what a hit means.
func (p *printer) patchWarning(hit app.Hit) {
	if hit.Patch == nil || hit.Patch.Status == patch.OK {
		return
	}
	p.linef("  %s `fieldnotes check %s` says what to do.", map[patch.Status]string{
		patch.Missing: "This fix is not in the tree now.", patch.Upstreamed: "Upstream has its own fix now.", patch.Unknown: "This fix may not be in the tree.",
	}[hit.Patch.Status], plain.ShellWord(hit.ID))
}
