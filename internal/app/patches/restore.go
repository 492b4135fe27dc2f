package patches

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/patch"
)

// Effect is what `patch apply` or `patch revert` did with one patch.
type Effect string

// The effects. Present and Absent say that there was nothing to do.
const (
	Applied    Effect = "applied"
	Merged     Effect = "merged"
	Present    Effect = "present"
	Reverted   Effect = "reverted"
	Absent     Effect = "absent"
	Conflicted Effect = "conflict"
	NoDiff     Effect = "no_diff"
)

// Move is what became of one patch.
type Move struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Result Effect `json:"result"`
	// Files are those that changed. After a conflict, they are the ones that got git's markers.
	Files     []string      `json:"files"`
	Conflicts []patch.Clash `json:"conflicts,omitempty"`
	Next      string        `json:"next,omitempty"`
}

// Moves is the result of `patch apply` or `patch revert`, with the check that follows it.
type Moves struct {
	DryRun  bool   `json:"dry_run"`
	Patches []Move `json:"patches"`
	Check   Report `json:"check"`
}

// Request names patches to apply or revert.
type Request struct {
	// IDs may be empty for Apply, which then takes every live patch that is MISSING.
	IDs    []string
	DryRun bool
	// Markers has a conflict written into its file.
	Markers bool
}

// rehearsal applies or reverts patches in drafts of the trees. Nothing is written until every patch has had its turn.
type rehearsal struct {
	*Survey
	Request
	drafts map[*tree]*patch.Tree
	moves  map[string]Move
}

// Apply puts patches back, in the order of their registration. Each goes in whole or not at all.
// It is the operator's: no tool, hook or route calls it.
func (v *Survey) Apply(request Request) (Moves, error) { return v.move(request, (*rehearsal).applyAll) }

// Revert takes patches out, the last one first.
func (v *Survey) Revert(request Request) (Moves, error) {
	return v.move(request, (*rehearsal).revertAll)
}

func (v *Survey) move(request Request, decide func(*rehearsal, []record)) (result Moves, err error) {
	if err := v.ws.Readable(); err != nil {
		return result, err
	}
	run := func(files *exporter.Files) error {
		p := &rehearsal{v, request, map[*tree]*patch.Tree{}, map[string]Move{}}
		chosen, err := p.choose()
		if err != nil {
			return err
		}
		decide(p, chosen)
		result = Moves{DryRun: request.DryRun, Patches: []Move{}}
		for _, r := range chosen {
			if move, made := p.moves[r.file.ID()]; made {
				result.Patches = append(result.Patches, move)
			}
		}
		after := v
		if files != nil {
			if after, err = p.carryOut(files, chosen); err != nil {
				return err
			}
		}
		if len(request.IDs) == 0 {
			result.Check, err = after.Check("")
		} else {
			result.Check, err = after.check(chosen, after.treesOf(chosen))
		}
		return err
	}
	if request.DryRun || !v.ws.Exists() {
		err = run(nil)
		return result, err
	}
	err = v.ws.Write(v.ctx, func(files *exporter.Files) error {
		if err := v.finishWriting(files); err != nil {
			return err
		}
		return run(files)
	})
	if err == nil {
		v.markAsTold(result.Check.Patches)
		v.ws.ShareTrees(v.ctx)
	}
	return result, err
}

// choose returns the patches that the request is about, in the order of their registration.
func (p *rehearsal) choose() (chosen []record, err error) {
	if len(p.IDs) == 0 {
		chosen, err = p.live()
	}
	for _, id := range p.IDs {
		r, err := p.namedWhole(id)
		if err != nil {
			return nil, err
		}
		if err := allAbsent(p.treesOf([]record{r})); err != nil {
			return nil, err
		}
		if result, t := p.treeFor(r); t == nil {
			return nil, fmt.Errorf("%s: %s", r.file.ID(), result.Evidence[0].Detail)
		}
		chosen = append(chosen, r)
	}
	if len(p.IDs) == 0 {
		err = cmp.Or(err, allAbsent(p.configured()))
	}
	slices.SortFunc(chosen, byRegistration)
	return slices.CompactFunc(chosen, func(a, b record) bool { return a.file.ID() == b.file.ID() }), err
}

func (p *rehearsal) draft(t *tree) *patch.Tree {
	if p.drafts[t] == nil {
		return t.Tree
	}
	return p.drafts[t]
}

// applyAll goes round again while that helps: patches of the first release do not know their order.
func (p *rehearsal) applyAll(chosen []record) {
	isOpen := func(r record) bool {
		move, tried := p.moves[r.file.ID()]
		return !tried || move.Result == Conflicted
	}
	for before := map[*tree]*patch.Tree(nil); before == nil || !maps.Equal(before, p.drafts); {
		before = maps.Clone(p.drafts)
		for _, r := range chosen {
			if _, t := p.treeFor(r); t != nil && isOpen(r) {
				p.apply(r, t, false)
			}
		}
	}
	for _, r := range chosen {
		if _, t := p.treeFor(r); p.Markers && p.moves[r.file.ID()].Result == Conflicted {
			p.apply(r, t, true)
		}
	}
}

func (p *rehearsal) apply(r record, t *tree, markers bool) {
	if len(p.placesOf(r)) == 0 && len(p.IDs) > 0 {
		p.moves[r.file.ID()] = Move{ID: r.file.ID(), Title: r.title, Result: Conflicted, Files: []string{},
			Conflicts: []patch.Clash{{Why: r.noCopy(t)}}, Next: r.noCopyAdvice(t) + "."}
	}
	p.inEachPlace(r, t, markers, func(place record) Move { return p.applyIn(place, t, markers) })
}

// inEachPlace makes one move of those in each copy of a package. A conflict in one takes the others
// back, unless it is to be marked.
func (p *rehearsal) inEachPlace(r record, t *tree, markers bool, do func(place record) Move) {
	worstLast := []Effect{"", Present, Absent, Applied, Reverted, Merged, NoDiff, Conflicted}
	before, whole, files := p.drafts[t], Move{}, []string{}
	for _, place := range p.placesOf(r) {
		move := do(place)
		files = append(files, move.Files...)
		if slices.Index(worstLast, move.Result) > slices.Index(worstLast, whole.Result) {
			whole = move
		}
	}
	if whole.Result == Conflicted && !markers {
		p.drafts[t], files = before, []string{}
	}
	if whole.Result != "" {
		whole.Files = files
		p.moves[whole.ID] = whole
	}
}

// applyIn returns the zero Move for a patch that is not to be applied unless it is named.
func (p *rehearsal) applyIn(r record, t *tree, markers bool) Move {
	s, at := p.stackOf(r)
	was, now := p.verdictInStack(r, t.Tree).Status, s.verdict(at, p.draft(t)).Status
	if len(p.IDs) == 0 && (was == patch.Upstreamed || (was != patch.Missing && now != patch.Missing) || t.isEmpty()) {
		return Move{}
	}
	move := Move{ID: r.file.ID(), Title: r.title, Result: Present}
	if now == patch.OK {
		return move
	}
	out := p.try(&move, r, t, (*patch.Diff).Apply)
	switch {
	case move.Result == Conflicted && markers && out.Marked != nil:
		p.drafts[t], move.Files = out.Marked, out.Files
		move.Next = "Resolve the conflict markers, then run `" + p.ownCommand("patch refresh", move.ID) + "`."
	case move.Result == Conflicted:
		move.Next = p.portAdvice(r, t, out)
	case out.Files != nil && out.Merged:
		move.Result = Merged
	case out.Files != nil:
		move.Result = Applied
	}
	return move
}

func (p *rehearsal) revertAll(chosen []record) {
	for _, r := range slices.Backward(chosen) {
		_, t := p.treeFor(r)
		p.moves[r.file.ID()] = Move{ID: r.file.ID(), Title: r.title, Result: Absent, Files: []string{}}
		p.inEachPlace(r, t, false, func(place record) Move { return p.revertIn(place, t) })
	}
}

func (p *rehearsal) revertIn(r record, t *tree) Move {
	move := Move{ID: r.file.ID(), Title: r.title, Result: Absent}
	if p.verdictInStack(r, p.draft(t)).Status == patch.Missing {
		return move
	}
	out := p.try(&move, r, t, (*patch.Diff).Revert)
	if move.Result == Conflicted {
		move.Next = "If a later patch changed these lines, name it too. If not, undo the edit by hand."
	} else if out.Files != nil {
		move.Result = Reverted
	}
	return move
}

// direction is Apply or Revert of a diff.
type direction func(*patch.Diff, *patch.Tree, patch.Merger) patch.Outcome

// try moves a patch in its tree's draft, or else says in move why it cannot.
func (p *rehearsal) try(move *Move, r record, t *tree, do direction) patch.Outcome {
	diff, err := r.movableDiff(t.Tree)
	if diff == nil {
		move.Result, move.Next = NoDiff, noDiff(err)+" Make the change by hand; `"+p.ownCommand("show",
			move.ID)+"` has the note."
		return patch.Outcome{}
	}
	out := patch.Outcome{Clashes: p.forbidden(t, diff)}
	if out.Clashes == nil {
		out = do(diff, p.draft(t), p.merge)
	}
	if out.Clashes != nil {
		move.Result, move.Conflicts = Conflicted, out.Clashes
	} else if out.Files != nil {
		p.drafts[t], move.Files = out.Tree, out.Files
	}
	return out
}

// carryOut writes the drafts, and returns a new look at the trees. The verdicts from before and
// after go into the history.
func (p *rehearsal) carryOut(files *exporter.Files, chosen []record) (*Survey, error) {
	p.recordVerdicts(files) // first, so that a kill cannot hide that a patch was lost
	if len(p.moves) == 0 {
		return p.Survey, nil
	}
	for _, t := range p.treesOf(chosen) {
		if err := p.startAfresh(t); err != nil && !errors.Is(err, errLeavesTree) {
			p.ws.Warnf("the unpatched files of %s were not remembered: %v", t.dir, err)
		}
	}
	if err := p.write(files, p.drafts); err != nil {
		return nil, err
	}
	after := NewSurvey(p.ctx, p.ws)
	after.livePatches, after.places = p.livePatches, p.places
	for dir, t := range p.trees {
		after.open(dir).repo, after.open(dir).installations = t.repo, t.installations
	}
	if p.livePatches != nil {
		after.stackUp(p.livePatches)
	}
	after.recordVerdicts(files)
	return after, nil
}
