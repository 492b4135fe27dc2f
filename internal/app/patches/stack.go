package patches

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
)

// stack is the live patches that share files, in the order of registration. They are judged
// together, since one may change or need the lines of another.
type stack struct {
	patches []record
	merge   patch.Merger
	// peeled holds, for a tree, what is left of it as the patches are taken out from the last one down.
	peeled map[*patch.Tree][]*patch.Tree
	judged map[*patch.Tree][]stackVerdict
}

// stackVerdict is a patch's verdict within its stack.
type stackVerdict struct {
	patch.Verdict
	// after is the tree with the MISSING patches before this one applied, and needs names them.
	after *patch.Tree
	needs []string
}

func byRegistration(a, b record) int {
	return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.date, b.date), cmp.Compare(a.file.ID(), b.file.ID()))
}

func (v *Survey) merge(now, old, wanted []byte) ([]byte, bool, error) {
	return git.Merge(v.ctx, now, old, wanted, patch.TreeLabel, patch.PatchLabel)
}

func (v *Survey) newStack(patches ...record) *stack {
	return &stack{patches, v.merge, map[*patch.Tree][]*patch.Tree{}, map[*patch.Tree][]stackVerdict{}}
}

// stackOf returns the stack that holds a patch, and its place there. A retired patch stands alone.
func (v *Survey) stackOf(r record) (*stack, int) {
	s := v.allStacks()[r.key()]
	if s == nil {
		return v.newStack(r), 0
	}
	return s, slices.IndexFunc(s.patches, func(other record) bool { return other.key() == r.key() })
}

// notesWithChecks lists the notes that have a checks file, without reading any note.
func (v *Survey) notesWithChecks() []records.File {
	all, _ := records.Named(v.ws.Dir, func(name string) bool { return records.IsNote(name) || isChecks(name) })
	checked := map[string]bool{}
	for _, file := range all {
		checked[owner(file.Rel)] = true
	}
	return slices.DeleteFunc(all, func(f records.File) bool { return isChecks(f.Rel) || !checked[f.ID()] })
}

// allStacks returns each live patch's stack. Leaving out a patch that cannot be read makes no other OK.
func (v *Survey) allStacks() map[string]*stack {
	if v.stacks == nil {
		live, _ := v.liveAmong(v.notesWithChecks())
		v.stackUp(live)
	}
	return v.stacks
}

// stackUp sorts the live patches into stacks, in each of their places.
func (v *Survey) stackUp(live []record) {
	v.stacks = map[string]*stack{}
	byFile := map[string]record{}
	for _, r := range live {
		t, err := v.treeNamed(r.tree)
		if err != nil || r.broken != nil {
			continue
		}
		for _, place := range v.placesOf(r) {
			v.addToStacks(place, t, byFile)
		}
	}
}

// addToStacks joins a patch to those that byFile has for its files.
func (v *Survey) addToStacks(r record, t *tree, byFile map[string]record) {
	own := v.newStack(r)
	v.stacks[r.key()] = own
	for _, rule := range r.checks.Targets() {
		other, shared := byFile[t.path(rule.File)]
		if shared && v.isIn(other, t) && v.stacks[other.key()] != own {
			joined := v.stacks[other.key()].patches
			own.patches = append(own.patches, joined...)
			for _, member := range joined {
				v.stacks[member.key()] = own
			}
		}
		byFile[t.path(rule.File)] = r
	}
	slices.SortFunc(own.patches, byRegistration)
}

// verdictInStack returns a patch's verdict on a tree, a release or a draft.
func (v *Survey) verdictInStack(r record, tree *patch.Tree) stackVerdict {
	s, at := v.stackOf(r)
	if s.judged[tree] == nil {
		s.judged[tree] = s.judge(tree)
	}
	return s.judged[tree][at]
}

// judge calls a patch MISSING if it is so once the MISSING ones before it are in. Until then its
// file may not exist, or the lines that it deletes may not be there to delete.
func (s *stack) judge(tree *patch.Tree) []stackVerdict {
	all := make([]stackVerdict, len(s.patches))
	draft := tree
	var applied []string
	for i, r := range s.patches {
		all[i] = stackVerdict{s.verdict(i, tree), draft, slices.Clip(applied)}
		isLost := all[i].Status == patch.Missing
		if draft == tree && (!isLost || i == len(s.patches)-1) {
			continue
		}
		if !isLost && (all[i].Status == patch.Upstreamed || s.verdict(i, draft).Status != patch.Missing) {
			continue
		}
		diff, _ := r.movableDiff(tree) // lint names a broken one
		if diff == nil {
			continue
		}
		if out := diff.Apply(draft, s.merge); out.Clashes == nil && out.Files != nil {
			if !isLost {
				all[i].Verdict = explained(patch.Missing, r, "it builds on what is MISSING: "+listOf(applied))
			}
			draft, applied = out.Tree, append(applied, r.file.ID())
		}
	}
	return all
}

// verdict calls a patch OK if it is so once the later ones that are OK have been taken out.
func (s *stack) verdict(i int, tree *patch.Tree) patch.Verdict {
	r := s.patches[i]
	own := r.verdictIn(tree)
	if own.Status != patch.Missing && own.Reason != patch.Partial && own.Reason != patch.TargetGone {
		return own
	}
	views := s.peel(tree, len(s.patches)-1-i)
	if below := views[len(views)-1]; below == tree || r.verdictIn(below).Status != patch.OK {
		return own
	}
	var later []string
	for k := len(views) - 1; k > 0; k-- {
		changes := func(rule patch.Rule) bool { return !views[k].Same(views[k-1], rule.File) }
		if slices.ContainsFunc(r.checks.Targets(), changes) {
			later = append(later, s.patches[len(s.patches)-k].file.ID())
		}
	}
	return explained(patch.OK, r, "its signs are there beneath later patches that are OK: "+listOf(later))
}

// peel returns tree, and then the tree after each of the last count patches has been taken out.
func (s *stack) peel(tree *patch.Tree, count int) []*patch.Tree {
	views := s.peeled[tree]
	if views == nil {
		views = []*patch.Tree{tree}
	}
	for len(views) <= count {
		r, view := s.patches[len(s.patches)-len(views)], views[len(views)-1]
		if r.verdictIn(view).Status == patch.OK {
			if diff, _ := r.movableDiff(view); diff != nil { // lint names a broken one
				view = diff.Revert(view, s.merge).Tree
			}
		}
		views = append(views, view)
	}
	s.peeled[tree] = views
	return views[:count+1]
}

func explained(status patch.Status, r record, why string) patch.Verdict {
	evidence := patch.Evidence{Role: patch.WholeFile, File: r.checks.Targets()[0].File, Found: status == patch.OK,
		Detail: why}
	return patch.Verdict{Status: status, Evidence: []patch.Evidence{evidence}}
}

func listOf(ids []string) string {
	const most = 3
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:most], ", "), len(ids)-most)
	}
	return strings.Join(ids, ", ")
}
