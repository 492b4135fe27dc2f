package patches

import (
	"context"
	"fmt"
	"slices"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/op"
	"fieldnotes/internal/store"
)

// CheckInput is the input of CheckTool.
type CheckInput struct {
	ID string `json:"id,omitempty" jsonschema:"one patch; default all live ones"`
}

// CheckTool is Check for an agent.
func CheckTool(ctx context.Context, s *store.Store, in CheckInput) (Report, error) {
	report, err := NewSurvey(ctx, s).Check(in.ID)
	if err != nil || op.Fits(report) {
		return report, err
	}
	if in.ID == "" {
		return op.Largest(len(report.Patches), report.Abridged), nil
	}
	evidence := report.Patches[0].Telling()
	return op.Largest(len(evidence), func(n int) Report {
		cut := report
		cut.Patches = slices.Clone(report.Patches)
		cut.Patches[0].Evidence = evidence[:n]
		cut.More = fmt.Sprintf("%d of %d pieces of evidence are shown; `fieldnotes check ID` prints all", n, len(evidence))
		return cut
	}), nil
}

// Abridged returns the report with at most n patches, the worst first, and little evidence.
func (r Report) Abridged(n int) Report {
	const mostEvidence = 2
	order := []patch.Status{patch.Unknown, patch.Missing, patch.Upstreamed, patch.OK}
	r.Patches = slices.Clone(r.Patches)
	slices.SortStableFunc(r.Patches, func(a, b Result) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	r.Patches = r.Patches[:min(n, len(r.Patches))]
	for i, result := range r.Patches {
		r.Patches[i].Evidence = result.Telling()[:min(len(result.Evidence), mostEvidence)]
	}
	r.More = fmt.Sprintf("%d of %d patches are shown, the worst first, with their evidence cut; call fieldnote_check with an id for one in full", len(r.Patches), r.Checked)
	return r
}

// Telling returns the evidence with what speaks against the patch first.
func (r Result) Telling() []patch.Evidence {
	var against, rest []patch.Evidence
	for _, e := range r.Evidence {
		if e.Telling() {
			against = append(against, e)
		} else {
			rest = append(rest, e)
		}
	}
	return append(against, rest...)
}
