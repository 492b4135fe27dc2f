package failures

import (
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/format/failed"
)

// The bounds of a trail.
const (
	mostWatches = 10
	mostDeeds   = 2 * failed.MostSteps
	trailLife   = 7 * 24 * time.Hour
)

// trail is the failures of one chat that have not passed yet, and what has been done since. A chat
// with no such failure has no trail, and nothing of it is kept.
type trail struct {
	Watches []*watch `json:"watches"`
	Deeds   []deed   `json:"deeds"`
	// ongoing says that it is saved even if its failures are old.
	ongoing bool
}

// watch waits for a failed command to pass.
type watch struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Keys and Lead are those of the command's script.
	Keys []string `json:"keys"`
	Lead string   `json:"lead,omitempty"`
	// From is the first of the trail's Deeds since the failure.
	From int `json:"from"`
	// Retried says that an attempt to mend it has not helped.
	Retried bool  `json:"retried,omitempty"`
	Tree    *tree `json:"tree,omitempty"`
}

// deed is a step that may turn out to be a remedy, or a vain attempt.
type deed struct {
	failed.Step
	Unclear bool `json:"unclear,omitempty"`
	Failed  bool `json:"failed,omitempty"`
	// Outlived says that a watched command has failed since, if only in another way.
	Outlived bool `json:"outlived,omitempty"`
}

// isUndoneBy reports whether a later edit takes out all that this one added.
func (d deed) isUndoneBy(later deed) bool {
	added := 0
	for line := range strings.SplitSeq(d.Diff, "\n") {
		if text, isAdded := strings.CutPrefix(line, "+"); isAdded {
			if added++; later.File != d.File || !slices.Contains(strings.Split(later.Diff, "\n"), "-"+text) {
				return false
			}
		}
	}
	return added > 0
}

// since sorts the deeds since a watch's failure into the steps that stand and those that were in vain.
func (t *trail) since(w *watch, more []deed) (steps, vain []failed.Step) {
	var doubtful []failed.Step
	deeds := slices.Concat(t.Deeds[min(max(0, w.From), len(t.Deeds)):], more)
	for i, d := range deeds {
		switch {
		case d.Failed && !d.Unclear, d.Outlived && slices.ContainsFunc(deeds[i+1:], d.isUndoneBy):
			vain = append(vain, d.Step)
		case d.Failed:
		case d.Unclear:
			doubtful = append(doubtful, d.Step)
		default:
			steps = append(steps, d.Step)
		}
	}
	if steps == nil {
		steps = doubtful
	}
	return slices.Compact(steps), vain
}

// trim drops the watches that are too old or too many, and the deeds that no watch needs.
func (t *trail) trim(now time.Time) {
	t.Watches = slices.DeleteFunc(t.Watches, func(w *watch) bool { return w == nil || now.Sub(w.At) > trailLife })
	t.Watches = t.Watches[max(0, len(t.Watches)-mostWatches):]
	needed := len(t.Deeds)
	for _, w := range t.Watches {
		needed = min(needed, w.From)
	}
	dropped := max(0, needed, len(t.Deeds)-mostDeeds)
	t.Deeds = t.Deeds[dropped:]
	for _, w := range t.Watches {
		w.From = max(0, w.From-dropped)
	}
}
