package patches

import (
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
)

// Caveat goes with every OK.
const Caveat = "OK means that the signs are there, not that the patch works."

// Result is what is left of one patch.
type Result struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	patch.Verdict
	// Tree is the folder that was read, and Version is that tree's.
	Tree    string `json:"tree,omitempty"`
	Version string `json:"version,omitempty"`
	// Diff says how the kept diff fits a tree that lacks the patch.
	Diff Fit `json:"diff,omitempty"`
	// Conflicts are the first places where it does not fit, with what the tree has there now.
	Conflicts []patch.Clash `json:"conflicts,omitempty"`
	// Next is what to do, and Command a shell line that does it, for the operator to run or approve.
	Next    string `json:"next,omitempty"`
	Command string `json:"command,omitempty"`

	// place is the patch in the copy of its package that decided the verdict.
	place record
}

// Tally counts patches by status.
type Tally struct {
	OK         int `json:"ok"`
	Missing    int `json:"missing"`
	Upstreamed int `json:"upstreamed"`
	Unknown    int `json:"unknown"`
}

// Report is the result of a check.
type Report struct {
	Checked int `json:"checked"`
	// Verdict is the line that sums it up, and Status the worst status.
	Verdict string       `json:"verdict"`
	Status  patch.Status `json:"status"`
	Counts  Tally        `json:"counts"`
	// Against is the git ref that was read in place of the working files.
	Against string     `json:"against,omitempty"`
	Trees   []TreeInfo `json:"trees"`
	// Absent says which configured trees are not there, and what to do.
	Absent  []string `json:"absent_trees,omitempty"`
	Patches []Result `json:"patches"`
	Caveat  string   `json:"caveat"`

	stored []record
}

// Check judges the patch that id names, or with no id every live one, and says what to do next.
func (v *Survey) Check(id string) (Report, error) {
	stored, err := v.chosen(id)
	if err != nil {
		return Report{}, err
	}
	if id == "" {
		return v.check(stored, v.configured())
	}
	return v.check(stored, v.treesOf(stored))
}

// treesOf returns each configured tree of the patches once.
func (v *Survey) treesOf(stored []record) (trees []*tree) {
	for _, r := range stored {
		if t, err := v.treeNamed(r.tree); err == nil && !slices.Contains(trees, t) {
			trees = append(trees, t)
		}
	}
	return trees
}

func (v *Survey) check(stored []record, trees []*tree) (Report, error) {
	if err := allAbsent(trees); err != nil {
		return Report{}, err
	}
	read := map[string]*patch.Tree{}
	for _, t := range trees {
		if t.missing == nil {
			read[t.dir] = t.Tree
		}
	}
	results := make([]Result, len(stored))
	for i, r := range stored {
		var t *tree
		results[i], t = v.judge(r)
		if t != nil {
			results[i].Version = t.VersionOf(results[i].place.checks.Package).Text
		}
		v.advise(&results[i], results[i].place, t)
	}
	for _, t := range trees {
		t.findMoved(results, v.ws.Dir)
	}
	report := newReport(stored, results, read)
	report.addAbsent(trees)
	return report, nil
}

// allAbsent fails if there are trees, and not one of them can be read.
func allAbsent(trees []*tree) error {
	if len(trees) == 0 || slices.ContainsFunc(trees, func(t *tree) bool { return t.missing == nil }) {
		return nil
	}
	return trees[0].missing
}

// addAbsent keeps a report from being healthy while a tree is not there, even one without patches.
func (r *Report) addAbsent(trees []*tree) {
	for _, t := range trees {
		if t.missing != nil {
			r.Absent, r.Status = append(r.Absent, t.missing.Error()), patch.Unknown
		}
	}
	if r.Absent != nil {
		r.Verdict += "; " + plain.Count(len(r.Absent), "tree") + " not there"
	}
}

// Verdicts is Check without advice or versions, in which a tree that is not there gives UNKNOWN.
func (v *Survey) Verdicts() (Report, error) {
	stored, err := v.live()
	return newReport(stored, v.judgeAll(stored), nil), err
}

// VerdictOf judges the note in the file at path. It reports false unless that is a live patch of the store.
func (v *Survey) VerdictOf(path string) (Result, bool) {
	file, own := v.fileAt(path)
	if !own {
		return Result{}, false
	}
	n, err := file.Read()
	if err != nil || !isLive(file, n) {
		return Result{}, false
	}
	result, _ := v.judge(v.newRecord(file, n))
	return result, true
}

func (v *Survey) judgeAll(stored []record) []Result {
	results := make([]Result, len(stored))
	for i, r := range stored {
		results[i], _ = v.judge(r)
	}
	return results
}

// judge also returns the tree, if it got as far as reading it.
func (v *Survey) judge(r record) (Result, *tree) {
	result, t := v.treeFor(r)
	if t == nil {
		return result, nil
	}
	result.place, result.Verdict = v.worstPlace(r, t)
	if result.Status == patch.OK && !slices.ContainsFunc(result.Evidence, wasFound) && t.isEmpty() {
		result.Verdict = patch.Undecided(patch.Unreadable, "", 0, "the tree is an empty folder, so a deleted file proves nothing")
	}
	return result, t
}

// verdictIn asks the kept diff too, unless the signs are hand-made: their author may know better.
func (r record) verdictIn(tree *patch.Tree) patch.Verdict {
	verdict := r.checks.Judge(tree)
	if verdict.Status != patch.OK || !slices.ContainsFunc(r.checks.Targets(), func(rule patch.Rule) bool { return rule.Match != patch.Substring }) {
		return verdict
	}
	if diff, _ := r.diffFor(tree); diff != nil { // lint names a broken one
		return diff.Confirm(tree, verdict)
	}
	return verdict
}

func wasFound(e patch.Evidence) bool { return e.Found }

// treeFor returns the patch's tree, or else nil and a result that says why it cannot be judged.
func (v *Survey) treeFor(r record) (Result, *tree) {
	result := Result{ID: r.file.ID(), Title: r.title, place: r}
	t, err := v.treeNamed(r.tree)
	if err == nil {
		result.Tree, err = t.dir, t.missing
	}
	switch {
	case r.broken != nil:
		result.Verdict = patch.Undecided(patch.BadChecks, r.broken.Path, r.broken.Line, r.broken.Message)
	case err != nil:
		result.Verdict = patch.Undecided(patch.NoTree, "", 0, err.Error())
	default:
		return result, t
	}
	return result, nil
}

// NoPatches returns the report of a store that has none.
func NoPatches() Report { return newReport(nil, []Result{}, nil) }

func newReport(stored []record, results []Result, trees map[string]*patch.Tree) Report {
	report := Report{Checked: len(results), Status: patch.OK, Trees: describe(trees), Patches: results, Caveat: Caveat, stored: stored}
	count := map[patch.Status]int{}
	for _, result := range results {
		count[result.Status]++
	}
	report.Counts = Tally{count[patch.OK], count[patch.Missing], count[patch.Upstreamed], count[patch.Unknown]}
	var parts []string
	for _, status := range []patch.Status{patch.OK, patch.Upstreamed, patch.Missing, patch.Unknown} {
		if count[status] > 0 {
			report.Status, parts = status, append(parts, fmt.Sprintf("%d %s", count[status], status))
		}
	}
	report.Verdict = plain.Count(len(results), "patch") + ": " + strings.Join(parts, ", ")
	if len(results) == 0 {
		report.Verdict = "no live patches"
	}
	return report
}

func (r record) checksPath() string { return r.file.Beside(records.ChecksSuffix).Path() }

// Telling returns the evidence with what speaks against the patch first.
func (r Result) Telling() []patch.Evidence {
	against := slices.DeleteFunc(slices.Clone(r.Evidence), func(e patch.Evidence) bool { return !e.Telling() })
	return append(against, slices.DeleteFunc(slices.Clone(r.Evidence), patch.Evidence.Telling)...)
}

// Line words the verdict for a brief.
func (r Result) Line() string {
	return fmt.Sprintf("patch %s is %s: %s", secret.Excerpt(r.ID, 255), r.Status, secret.Excerpt(r.Title, 120))
}
