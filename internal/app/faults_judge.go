package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/logs"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/workspace"
)

// Faults searches once for each group of a log, and returns the rows: first the new, then those with a remedy,
// then the known, each in the order of the log. A quiet group gets a row only if a note quotes it.
func Faults(ctx context.Context, ws *workspace.Workspace, groups []*logs.Group) ([]Fault, error) {
	return (&faultJudge{most: 2 * logs.MostFaults}).faults(ctx, ws, groups, find.Request{})
}

// faultJudge turns groups into rows.
type faultJudge struct {
	// most is how many groups to search for, and skipped counts the errors and warnings beyond them.
	most, skipped int
	// whole is the answer for all the groups together, if any. It holds for the group on which it rests.
	whole Answer
	// isUnlike, if set, spares the search for a group that is known to be like no document.
	isUnlike func(*logs.Group) bool
	// rejected are the notes that someone has ruled out for all the groups together.
	rejected []find.Verdict

	// verdictsOn may be called from several goroutines.
	verdictsOn  func(*output.Output) []find.Verdict
	hasRemedies bool
}

func (j *faultJudge) faults(ctx context.Context, ws *workspace.Workspace, groups []*logs.Group, request find.Request) ([]Fault, error) {
	faults := []Fault{}
	if len(groups) == 0 {
		return faults, nil
	}
	var turn sync.Mutex
	j.verdictsOn = func(asked *output.Output) []find.Verdict {
		fingerprints := asked.Fingerprints()
		turn.Lock()
		defer turn.Unlock()
		return append(verdictsOn(ws, fingerprints), j.rejected...)
	}
	answer, err := find.InSession(ctx, ws, request, func(session find.Session) (err error) {
		if request.Kind == "" {
			j.hasRemedies, err = session.Has(records.Failure)
		}
		if err == nil {
			faults, err = j.searchAll(session, groups)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	faults = joinNames(joinParts(faults))
	describe := describer(ctx, ws, find.Request{Query: "any"})
	for i := range faults {
		faults[i].Answer.Problems = answer.Problems
		faults[i].complete(describe, ws.Secrets())
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Or(a.rank()-b.rank(), a.Groups[0].Began-b.Groups[0].Began) })
	return faults, nil
}

func (j *faultJudge) searchAll(session find.Session, groups []*logs.Group) ([]Fault, error) {
	worth, err := j.worthSearching(session, groups)
	if err != nil {
		return nil, err
	}
	rows := make([][]Fault, len(worth))
	err = session.Each(len(worth), func(session find.Session, i int) (err error) {
		rows[i], err = j.rowsOf(session, worth[i])
		return err
	})
	return slices.Concat(rows...), err
}

// rowsOf returns a group's row, if it has one. A harmless fault is not why a command failed, so its footer gets another.
func (j *faultJudge) rowsOf(session find.Session, g *logs.Group) ([]Fault, error) {
	f, err := j.search(session, g)
	if err != nil || g.Part == output.Quiet && !isQuoted(f.Answer) && !j.whole.restsOn(g) {
		return nil, err
	}
	if !f.isHarmless() || g.Footer == nil {
		return []Fault{f}, nil
	}
	footer, err := j.search(session, g.Footer)
	return []Fault{f, footer}, err
}

// isQuoted is for a line that reports no trouble, of which a log has thousands. It may be about another path or
// another numbered thing than the note's. With another word, it is not the line that was worth a note.
func isQuoted(a Answer) bool {
	const marks = `0123456789/\`
	isOtherWord := func(d find.Difference) bool {
		return !strings.ContainsAny(d.Query, marks) && !strings.ContainsAny(d.Note, marks)
	}
	return a.isConfirmed() || a.Confident && !slices.ContainsFunc(a.Differs, isOtherWord)
}

// worthSearching leaves out the quiet groups that no note can quote. Of too many, it keeps the gravest and the last.
func (j *faultJudge) worthSearching(session find.Session, groups []*logs.Group) ([]*logs.Group, error) {
	var worth, quiet []*logs.Group
	var messages []string
	for _, g := range groups {
		switch {
		case g.Part != output.Quiet || j.whole.restsOn(g):
			worth = append(worth, g)
		case j.isUnlike == nil || !j.isUnlike(g):
			quiet, messages = append(quiet, g), append(messages, g.Entry.Message)
		}
	}
	j.skipped = max(0, len(worth)-j.most)
	quoted, err := session.MayQuote(messages)
	for i := range quoted {
		if quoted[i] {
			worth = append(worth, quiet[i])
		}
	}
	slices.SortStableFunc(worth, func(a, b *logs.Group) int { return cmp.Or(cmp.Compare(b.Part, a.Part), b.Ended-a.Ended) })
	worth = worth[:min(len(worth), j.most)]
	slices.SortStableFunc(worth, func(a, b *logs.Group) int { return a.Began - b.Began })
	return worth, err
}

func (j *faultJudge) search(session find.Session, g *logs.Group) (f Fault, err error) {
	f.Groups = []*logs.Group{g}
	if j.whole.restsOn(g) && j.whole.Hits[0].Kind == records.Note {
		f.Answer.Result = j.whole.Result
		return f, nil
	}
	asked := output.Read(g.Text())
	verdicts := j.verdictsOn(asked)
	if len(verdicts) == 0 && j.isUnlike != nil && j.isUnlike(g) {
		return f, nil
	}
	f.Answer.Result, err = session.First(records.Note, asked, verdicts)
	if err != nil || f.Answer.Confident || g.Part != output.Fault || !j.hasRemedies {
		return f, err
	}
	kept, err := session.First(records.Failure, asked, nil)
	if kept.Confident {
		f.remedy = &kept.Hits[0]
	}
	return f, err
}

// joinParts drops a row that is a part of the failure beside it: the note on that failure quotes both.
func joinParts(faults []Fault) []Fault {
	isPartOf := func(part, whole *Fault) bool {
		p, w := part.Groups[0], whole.Groups[0]
		if !p.IsNear(w) || !whole.Answer.Confident || part.NoteKey() != whole.NoteKey() || p.Wording == w.Wording {
			return false
		}
		if part.Answer.Confident {
			return cmp.Or(cmp.Compare(w.Part, p.Part), cmp.Compare(whole.Answer.Odds, part.Answer.Odds), p.Began-w.Began) > 0
		}
		return output.Form(part.Answer.Result.Hits[0].Snippet) == output.Form(p.Headline)
	}
	var kept []Fault
	for i := range faults {
		neighbours := faults[max(0, i-logs.NearLines):min(len(faults), i+logs.NearLines)]
		if !slices.ContainsFunc(neighbours, func(whole Fault) bool { return isPartOf(&faults[i], &whole) }) {
			kept = append(kept, faults[i])
		}
	}
	return kept
}

// joinNames makes one row of messages that differ only in names, if one note is sure of them all, or
// if they have none and the names are many.
func joinNames(faults []Fault) []Fault {
	type family struct {
		wording uint64
		note    string
	}
	familyOf := func(f *Fault) family {
		if f.Answer.Confident {
			return family{f.Groups[0].Wording, f.NoteKey()}
		}
		if f.remedy != nil {
			return family{f.Groups[0].Wording, f.remedy.Path}
		}
		return family{f.Groups[0].Wording, ""}
	}
	sizes, places := map[family]int{}, map[family]int{}
	for i := range faults {
		sizes[familyOf(&faults[i])]++
	}
	joined := []Fault{}
	for _, f := range faults {
		of := familyOf(&f)
		at, begun := places[of]
		if begun && (of.note != "" || sizes[of] > fewNames) {
			joined[at].Groups = append(joined[at].Groups, f.Groups...)
			continue
		}
		places[of], joined = len(joined), append(joined, f)
	}
	return joined
}
