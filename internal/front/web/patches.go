package web

import (
	"cmp"
	"net/http"
	"time"

	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/text/plain"
)

type patchesPage struct {
	patches.Report
	Cards    []patchCard
	Warnings []string
	// TreeFlag names the tree for the command that registers a first patch.
	TreeFlag string
}

type patchCard struct {
	patches.Result
	// Stops are the last of the patch's history, and Earlier counts the rest.
	Stops   []stop
	Earlier int
	// Since is when the present verdict was recorded on the present version, if it was.
	Since string
}

// stop is a patch's verdict on one version of its tree. Its Status is empty while it was retired.
type stop struct {
	Version, Time string
	Status        patch.Status
	Reason        patch.Reason
}

func (s *site) patchesPage(r *http.Request) (any, error) {
	page := patchesPage{TreeFlag: plain.ShellLine("--core-root", cmp.Or(s.ws.Settings.CoreRoot, "."))}
	var err error
	survey := patches.NewSurvey(r.Context(), s.ws)
	if page.Report, err = survey.Check(""); err != nil {
		// Without any tree, the page still lists the patches.
		page.Warnings = append(page.Warnings, err.Error())
		if page.Report, err = survey.Verdicts(); err != nil {
			return nil, err
		}
	}
	page.Warnings = append(page.Warnings, page.Absent...)
	history, err := survey.History("")
	if err != nil {
		page.Warnings = append(page.Warnings, err.Error())
	}
	for _, status := range []patch.Status{patch.Missing, patch.Unknown, patch.Upstreamed, patch.OK} {
		for _, result := range page.Patches {
			if result.Status == status {
				page.Cards = append(page.Cards, cardOf(result, stopsOf(result.ID, history.Events)))
			}
		}
	}
	return page, nil
}

func cardOf(result patches.Result, stops []stop) patchCard {
	const mostStops = 11
	card := patchCard{Result: result}
	last := len(stops) - 1
	if last >= 0 && stops[last].Version == result.Version && stops[last].Status == result.Status {
		card.Since, stops = stops[last].Time, stops[:last]
	}
	card.Earlier = max(0, len(stops)-mostStops)
	card.Stops = stops[card.Earlier:]
	return card
}

// stopsOf also gives a stop to each version that left the verdict alone, of which the history
// records only that the tree moved.
func stopsOf(id string, events []patches.Event) (stops []stop) {
	tree, carried := "", false
	for _, event := range events {
		switch {
		case event.Kind == patches.TreeEvent && event.Tree == tree && len(stops) > 0:
			next := stops[len(stops)-1]
			next.Version, next.Time = event.Version, event.Time
			stops, carried = append(stops, next), true
		case event.Kind == patches.PatchEvent && event.ID == id:
			if carried && sameRun(stops[len(stops)-1].Time, event.Time) {
				stops = stops[:len(stops)-1] // that version did change the verdict
			}
			stops = append(stops, stop{event.Version, event.Time, event.Status, event.Reason})
			tree, carried = event.Tree, false
		}
	}
	return stops
}

// sameRun allows for the clock ticking between two events of one run.
func sameRun(earlier, later string) bool {
	from, _ := time.Parse(time.RFC3339, earlier) // a damaged time is far from any other
	to, _ := time.Parse(time.RFC3339, later)
	return to.Sub(from).Abs() <= time.Second
}
