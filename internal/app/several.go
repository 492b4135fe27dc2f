package app

import (
	"context"
	"slices"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/logs"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/workspace"
)

const (
	// mostSearched is how many of a paste's messages are searched for, since someone is waiting.
	mostSearched = 30
	// With up to fewMessages, the search for the whole paste has read the notes that could quote any of them.
	fewMessages = 8
)

// withFaults adds the rows of a paste that has several faults.
//
// A command's output is judged as a whole, because its lines bear on each other. A log's do not: the note on one of
// its messages is sure whatever stands beside it.
func (a Answer) withFaults(ctx context.Context, ws *workspace.Workspace, request find.Request) (Answer, error) {
	if request.Output == nil || len(request.Output.Lines) < 2 || request.Kind != "" && request.Kind != records.Note {
		return a, nil
	}
	log := logs.Of(request.Query)
	isLog := 2*log.Stamped > len(request.Output.Lines) && !a.isConfirmed()
	groups := slices.DeleteFunc(log.Groups, func(g *logs.Group) bool { return g.Part == output.Quiet && !isLog && !a.restsOn(g) })
	if len(groups) < 2 {
		return a, nil
	}
	request.NoRefresh, request.AfterWrite = true, nil
	j := faultJudge{most: mostSearched, rejected: a.Rejected}
	if len(groups) <= fewMessages {
		j.isUnlike = func(g *logs.Group) bool { return !a.restsOn(g) && !slices.ContainsFunc(a.Echoed, g.Has) }
	}
	if !isLog {
		j.whole = a
	}
	faults, err := j.faults(ctx, ws, groups, request)
	if err != nil {
		return Answer{}, err
	}
	isAside := func(g *logs.Group) bool { return g.Part == output.Quiet && a.restsOn(g) }
	switch best := surest(faults); {
	case isLog && best != nil:
		a = a.ledBy(best, request.Limit)
	case isLog && slices.ContainsFunc(groups, isAside):
		a.Confident, a.Close, a.Also = false, true, []string{}
	}
	if len(faults) > 1 {
		a.Faults, a.MoreFaults = faults, j.skipped+log.Ungrouped
	}
	return a, nil
}

func (a Answer) isConfirmed() bool { return a.Confident && a.Result.Hits[0].Verdict == "confirmed" }

// restsOn reports whether the answer is sure because of one of a group's lines.
func (a Answer) restsOn(g *logs.Group) bool {
	return a.Confident && a.Matched != "" && g.Has(a.Matched)
}

// mayFollowFromSure reports whether a new row may be a mere consequence of the sure note's error: it stands close to
// that error, and looks less like the failure.
func (a Answer) mayFollowFromSure(f *Fault, whole *output.Output) bool {
	weightOf := func(g *logs.Group) (weight float64) {
		for _, line := range whole.Lines {
			if slices.Contains(g.Lines, line.Written) {
				weight = max(weight, line.Weight)
			}
		}
		return weight
	}
	return slices.ContainsFunc(a.Faults, func(sure Fault) bool {
		g := sure.Groups[0]
		return sure.State == KnownFault && sure.mayBeWhyItFailed() && a.restsOn(g) &&
			g.IsNear(f.Groups[0]) && weightOf(f.Groups[0]) < weightOf(g)
	})
}

// surest returns the known row that a search should lead with, or nil. A harmless one comes last.
func surest(faults []Fault) (best *Fault) {
	for i := range faults {
		f := &faults[i]
		if f.State == KnownFault && (best == nil || f.Harmless == best.Harmless && f.Answer.Odds > best.Answer.Odds) {
			best = f
		}
	}
	return best
}

// ledBy makes the note of a known row the sure first hit.
func (a Answer) ledBy(f *Fault, limit int) Answer {
	row, first := f.Answer, f.Answer.Hits[0]
	others := slices.DeleteFunc(slices.Clone(a.Hits), first.isSame)
	if len(a.Hits) > 0 {
		first.Score = max(first.Score, a.Hits[0].Score)
	}
	a.Hits = append([]Hit{first}, others...)
	if limit > 0 && len(a.Hits) > limit {
		a.Hits = a.Hits[:limit]
	}
	a.Total, a.Confident, a.Close = max(a.Total, len(a.Hits)), true, false
	a.Differs, a.Also, a.Explanation, a.Matched = row.Differs, row.Also, row.Explanation, row.Matched
	return a
}

func (hit Hit) isSame(other Hit) bool { return hit.Path == other.Path && hit.Section == other.Section }

// OfLastFault is the answer for the output of a command that has failed. It is sure only of the note on the fault
// that ended the command. A note on a warning, or on an error that the command got past, remains among the Faults.
func (a Answer) OfLastFault(whole *output.Output) Answer {
	var last *Fault
	for i := range a.Faults {
		if f := &a.Faults[i]; f.mayBeWhyItFailed() && (last == nil || f.ended() > last.ended()) {
			last = f
		}
	}
	switch {
	case last == nil || a.isConfirmed():
	case last.State == KnownFault:
		return a.ledBy(last, 1)
	case a.Confident && !a.mayFollowFromSure(last, whole):
		a.Confident, a.Hits = false, nil
	}
	return a
}

// OtherFaults returns the few rows that are worth telling unasked, beside a sure first hit: other notes, up to three
// in all, and faults that have none. With no note at all, there is nothing to tell.
func (a Answer) OtherFaults() (known, unknown []Fault) {
	const mostNotes, mostUnknown = 3, 2
	var told []Hit
	if a.Confident {
		told = append(told, a.Hits[0])
	}
	for _, f := range a.Faults {
		switch {
		case f.State != KnownFault:
			if f.mayBeWhyItFailed() {
				unknown = append(unknown, f)
			}
		case len(told) < mostNotes && !slices.ContainsFunc(told, f.Answer.Hits[0].isSame):
			known, told = append(known, f), append(told, f.Answer.Hits[0])
		}
	}
	if len(told) == 0 {
		return nil, nil
	}
	return known, unknown[max(0, len(unknown)-mostUnknown):]
}
