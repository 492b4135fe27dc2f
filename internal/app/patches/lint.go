package patches

import (
	"errors"
	"slices"
	"strings"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// Lint names bad and orphaned checks files and diffs, and notes verified on another version of
// their tree. What cannot be read at all is left to the notes' own lint.
func (v *Survey) Lint() ([]fault.Problem, error) {
	in := v.inventory()
	stems := make(map[string]bool, len(in.notes))
	for _, file := range in.notes {
		stems[file.ID()] = true
	}
	notes := in.withChecksOr(func(s *facts.Summary) bool { return s.IsPatch || s.IsVerified })
	var found []fault.Problem
	for _, file := range in.companions {
		if stem := owner(file.Rel); !stems[stem] {
			found = append(found, fault.Errorf(file.Path(), 1,
				"orphaned: there is no note %s.md, so it is never checked; restore the note, or delete this file", stem))
		}
	}
	type parsed struct {
		file records.File
		note *note.Note
	}
	relevant, _, err := facts.Map(v.ctx, notes, func(file records.File, n *note.Note) (parsed, bool) {
		return parsed{file, n}, n.Type == note.TypePatch || verifiedOn(n) != "" || safefile.Exists(file.Beside(records.ChecksSuffix).Path())
	})
	for _, p := range relevant {
		found = slices.Concat(found, v.lintChecks(p.file, p.note), v.lintVerified(p.file, p.note))
	}
	return found, err
}

// owner returns the stem of the note that a checks file, a diff or a base belongs to, or "".
func owner(name string) string {
	for _, suffix := range records.CompanionSuffixes {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			return stem
		}
	}
	return ""
}

func (v *Survey) lintChecks(file records.File, n *note.Note) (found []fault.Problem) {
	r := v.newRecord(file, n)
	switch present := safefile.Exists(r.checksPath()); {
	case !present && isLive(file, n):
		return []fault.Problem{fault.Errorf(file.Path(), n.LineOf("type"), "%s", r.broken.Message)}
	case !present:
		return nil
	case r.broken != nil:
		return []fault.Problem{r.broken.Graded(fault.Error)}
	case !isPatch(file, n):
		return []fault.Problem{fault.Errorf(r.checksPath(), 1, "orphaned: its note is of type %s, so it is never checked; set type=patch, or delete this file", n.Type)}
	}
	if _, err := r.keptDiff(); err != nil {
		found = append(found, fault.Warningf(file.Beside(records.DiffSuffix).Path(), 1, "%v", err))
	}
	if _, err := r.withBase(); err != nil {
		const next = "run `fieldnotes patch refresh` on the patched tree, or delete this file"
		found = append(found, fault.Warningf(r.basePath(), 1, "%v; %s", err, next))
	}
	t, _ := v.treeNamed(r.tree)
	if name := t.escaping(r.checks); name != "" {
		found = append(found, fault.Errorf(r.checksPath(), 1, "%s: %v; name a file within it", name, errLeavesTree))
	}
	return found
}

// escaping returns a path of the checks that leads out of the tree, which may be nil, or "".
func (t *tree) escaping(checks patch.Checks) string {
	for _, rule := range checks.Rules() {
		if t == nil {
			break
		}
		if _, err := t.ReadFile(rule.File); errors.Is(err, errLeavesTree) {
			return rule.File
		}
	}
	return ""
}

func verifiedOn(n *note.Note) string { return strings.TrimSpace(n.Get("verified_identity")) }

// lintVerified takes a version or a commit.
func (v *Survey) lintVerified(file records.File, n *note.Note) []fault.Problem {
	t, err := v.treeNamed(strings.TrimSpace(n.Get("tree")))
	if verifiedOn(n) == "" || note.Retired(n.Status) || err != nil || t.missing != nil || !t.Version().Known() {
		return nil
	}
	now := t.Version().Text
	if verifiedOn(n) == now || patch.CompareVersions(verifiedOn(n), now) == 0 || t.isAt(verifiedOn(n)) {
		return nil
	}
	return []fault.Problem{fault.Warningf(file.Path(), n.LineOf("verified_identity"),
		"verified on %s, but the tree is now %s; verify it again, then set verified_identity=%[2]s", verifiedOn(n), now)}
}

func (t *tree) isAt(commit string) bool {
	const shortest = 7
	repo, err := t.repo()
	if err != nil || len(commit) < shortest {
		return false
	}
	head, _ := repo.Commit(t.ctx, "HEAD")
	return strings.HasPrefix(head, commit)
}
