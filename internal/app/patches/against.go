package patches

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// commit is a tree as one commit has it.
type commit struct {
	ctx  context.Context
	repo *git.Repo
	id   string
}

// ReadFile reads from git's objects: nothing is checked out.
func (c commit) ReadFile(name string) ([]byte, error) { return c.repo.ReadFile(c.ctx, c.id, name) }

// Executable reads the mode that the commit stored.
func (c commit) Executable(name string) (bool, error) {
	return c.repo.Executable(c.ctx, c.id, name)
}

// Tag returns the tag nearest to the commit.
func (c commit) Tag() string { return c.repo.Tag(c.ctx, c.id) }

// Names is asked only for what pip has installed, which no commit holds.
func (commit) Names(string) []string { return nil }

// CheckAgainst is Check for a release that is not installed yet: a git ref that one of the trees
// knows, or else a folder or an archive.
func (v *Survey) CheckAgainst(id, name string) (Report, error) {
	stored, err := v.chosen(id)
	if err != nil {
		return Report{}, err
	}
	commits, failures := map[string]*patch.Tree{}, map[string]error{}
	var all []error
	for _, t := range v.configured() {
		if opened, err := t.commit(name); err != nil {
			failures[t.dir], all = err, append(all, err)
		} else {
			commits[t.dir] = opened
		}
	}
	var report Report
	switch {
	case len(commits) == 0 && safefile.Exists(workspace.Expand(name, v.ws.WorkDir)):
		report, err = v.againstRelease(stored, name)
	case len(commits) == 0 && len(all) > 0:
		err = fmt.Errorf("there is no folder or archive %s, and %w", name, errors.Join(all...))
	default:
		report = v.againstCommits(stored, commits, failures)
	}
	if err != nil {
		return Report{}, err
	}
	if id == "" {
		report.addAbsent(v.configured())
	}
	report.Against, report.Verdict = name, "in "+name+", "+report.Verdict
	return report, nil
}

func (t *tree) commit(ref string) (*patch.Tree, error) {
	if t.missing != nil {
		return nil, t.missing
	}
	repo, err := t.repo()
	if err != nil {
		return nil, fmt.Errorf("%w; check the path", err)
	}
	id, err := repo.Commit(t.ctx, ref)
	return patch.NewTree(commit{t.ctx, repo, id}), err
}

func (v *Survey) againstCommits(stored []record, commits map[string]*patch.Tree, failures map[string]error) Report {
	results := make([]Result, len(stored))
	for i, r := range stored {
		var t *tree
		results[i], t = v.treeFor(r)
		switch {
		case t == nil:
		case failures[t.dir] != nil:
			results[i].Verdict = patch.Undecided(patch.Unreadable, "", 0, failures[t.dir].Error())
		default:
			v.judgeRelease(&results[i], r, commits[t.dir])
		}
	}
	return newReport(stored, results, commits)
}

// againstRelease leaves out the patches of other packages.
func (v *Survey) againstRelease(stored []record, given string) (Report, error) {
	release, err := v.openRelease(given)
	if err != nil {
		return Report{}, err
	}
	var concerned []record
	var results []Result
	laid, judged := map[[2]string]*patch.Tree{}, 0
	for _, r := range stored {
		result, t := v.treeFor(r)
		if t != nil {
			if places := v.placesOf(r); len(places) > 0 {
				r = places[0]
			}
			o, concerns := release.layOverPatch(t, r)
			if !concerns {
				continue
			}
			if o.isItself() {
				return Report{}, fmt.Errorf("%s is the patched folder itself; name an unpatched release", given)
			}
			key := [2]string{o.inner, t.path(o.folder)}
			if laid[key] == nil {
				laid[key] = o.asTree()
			}
			v.judgeRelease(&result, r, laid[key])
			judged++
		}
		concerned, results = append(concerned, r), append(results, result)
	}
	if judged == 0 {
		return Report{}, fmt.Errorf("%s is not the code of the patches that were asked for; "+
			"check that it is the right release, and that the package is installed", release)
	}
	report := newReport(concerned, results, nil)
	report.Trees = []TreeInfo{{release.real, release.id.Version}}
	if others := len(stored) - len(concerned); others > 0 {
		report.Verdict += fmt.Sprintf(" (%d more for other code)", others)
	}
	return report, nil
}

// layOverPatch reports false if the release is not of the code that a patch is for.
func (r *release) layOverPatch(t *tree, p record) (overlay, bool) {
	files := p.files(t)
	if home, _ := p.checks.Home(); home != "" {
		return overlay{r, t, r.root, home, []string{home}}, r.id.Name == p.packageName(t)
	}
	o, found := r.layOver(t, foldersUpFrom(path.Dir(files[0])), files)
	if !found || !slices.ContainsFunc(files, o.covers) {
		return o, false
	}
	// A package of its own within the tree is not the release's, unless the release brings it.
	own := p.checks.Package
	return o, own == "" || slices.ContainsFunc(o.filesInTree(), func(name string) bool { return isBelow(name, own) })
}

func (v *Survey) judgeRelease(result *Result, r record, release *patch.Tree) {
	result.Verdict, result.Version = v.verdictInStack(r, release).Verdict, release.VersionOf(r.checks.Package).Text
	if result.Status == patch.OK || result.Reason == patch.Conflict || result.Status == patch.Upstreamed {
		result.Status, result.Reason = patch.Upstreamed, ""
		result.Next = "That release already has it. After the update, retire the patch:"
		result.Command = v.retireCommand(result.ID)
		return
	}
	v.tryDiff(result, r, release)
	if pin := r.checks.Pin; pin != nil && !pin.Admits(result.Version) {
		result.Next += fmt.Sprintf(" The patch is only for %s, so an upgrade leaves it out.", pin)
	}
}
