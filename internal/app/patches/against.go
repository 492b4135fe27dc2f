package patches

import (
	"context"
	"errors"
	"fmt"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
)

// release is a tree as one commit has it.
type release struct {
	ctx    context.Context
	repo   *git.Repo
	commit string
}

// ReadFile reads from git's objects: nothing is checked out.
func (r release) ReadFile(name string) ([]byte, error) { return r.repo.ReadFile(r.ctx, r.commit, name) }

// Executable reads the mode that the commit stored.
func (r release) Executable(name string) (bool, error) {
	return r.repo.Executable(r.ctx, r.commit, name)
}

// Tag returns the tag nearest to the commit.
func (r release) Tag() string { return r.repo.Tag(r.ctx, r.commit) }

// CheckAgainst is Check for the trees as a git ref has them. Of several trees, one must know the ref.
func (v *Survey) CheckAgainst(id, ref string) (Report, error) {
	stored, err := v.chosen(id)
	if err != nil {
		return Report{}, err
	}
	releases, failures := map[string]*patch.Tree{}, map[string]error{}
	var all []error
	for _, t := range v.configured() {
		if opened, err := t.release(ref); err != nil {
			failures[t.dir], all = err, append(all, err)
		} else {
			releases[t.dir] = opened
		}
	}
	if len(releases) == 0 && len(all) > 0 {
		return Report{}, errors.Join(all...)
	}
	results := make([]Result, len(stored))
	for i, r := range stored {
		var t *tree
		switch results[i], t = v.begin(r); {
		case t == nil:
		case failures[t.dir] != nil:
			results[i].Verdict = patch.Undecided(patch.Unreadable, "", 0, failures[t.dir].Error())
		default:
			v.judgeRelease(&results[i], r, releases[t.dir])
		}
	}
	report := newReport(stored, results, releases)
	if id == "" {
		report.addAbsent(v.configured())
	}
	report.Against, report.Verdict = ref, "in "+ref+", "+report.Verdict
	return report, nil
}

func (t *tree) release(ref string) (*patch.Tree, error) {
	if t.missing != nil {
		return nil, t.missing
	}
	repo, err := t.repo()
	if err != nil {
		return nil, fmt.Errorf("%w; --against reads a git ref, so unpack the release and name it with --core-root instead", err)
	}
	commit, err := repo.Commit(t.ctx, ref)
	return patch.NewTree(release{t.ctx, repo, commit}), err
}

func (v *Survey) judgeRelease(result *Result, r record, release *patch.Tree) {
	result.Verdict, result.Version = v.standingIn(r, release).Verdict, release.VersionOf(r.checks.Package).Text
	if result.Status == patch.OK || result.Reason == patch.Conflict || result.Status == patch.Upstreamed {
		result.Status, result.Reason = patch.Upstreamed, ""
		result.Next = "That release already has it. After the update, retire the patch:"
		result.Command = v.retireCommand(result.ID)
		return
	}
	v.tryDiff(result, r, release)
}
