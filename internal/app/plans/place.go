// Package plans holds the operations on plans.
//
// Every read of a plan first compares its tree with a snapshot, so a write by any editor or shell counts.
// Losing a snapshot loses the writes since the last read, but cannot make a box keep a pass: a pass digests
// the root, the check and the content on which it passed. The caches that a check leaves in ignored files
// do not void it.
package plans

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

const projectPrefix = "project-"

// place is where one session's plan is, or would be.
type place struct {
	*workspace.Workspace
	session string
}

// locate returns the place of the workspace's session, or without one of its project's.
func locate(ws *workspace.Workspace) (place, error) {
	if len(ws.Session) > plan.MaxSession {
		return place{}, fmt.Errorf("the session is over the limit of %d bytes; give a shorter one", plan.MaxSession)
	}
	p := place{ws, ws.Session}
	if p.session == "" {
		p.session = projectSession(project(ws))
	}
	return p, nil
}

// existing is locate for a plan that must be there. In a subfolder of a project that is no git
// tree, it finds that project's, and in a git worktree the one that has followed a chat there.
func existing(ws *workspace.Workspace) (place, error) {
	p, err := locate(ws)
	if err == nil {
		err = ws.Readable()
	}
	if err != nil || p.exists() {
		return p, err
	}
	if here := project(ws); p.session == projectSession(here) && git.WorkTree(here) == "" {
		if above, found := latestHolding(ws, here, projectPrefix); found {
			return above, nil
		}
	}
	if visiting, found := visitor(ws); found {
		return visiting, nil
	}
	return p, p.absent()
}

// project is the git work tree that holds the working directory, or else that directory.
func project(ws *workspace.Workspace) string {
	here := safefile.Real(ws.WorkDir)
	return cmp.Or(git.WorkTree(here), here)
}

func projectSession(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%s%s-%x", projectPrefix, strings.ToValidUTF8(plain.Head(filepath.Base(dir), 40), "_"), sum[:4])
}

func (p place) path() string { return filepath.Join(p.PlansDir(), plan.FileName(p.session)) }

func (p place) exists() bool {
	_, err := safefile.Lstat(p.path())
	return !errors.Is(err, fs.ErrNotExist)
}

// snapshotName is relative to the store.
func (p place) snapshotName() string {
	return fmt.Sprintf("%s/snapshots/%x", records.LocalFolder, p.session)
}

func (p place) absent() error {
	next := "an agent draws one with canvas_draw, you with `fieldnotes canvas add LABEL`, " +
		"and `fieldnotes canvas list` shows the others"
	if other, found := latestHolding(p.Workspace, p.WorkDir, ""); found {
		next = "the latest plan for this folder has --session " + plain.ShellWord(other.session)
	}
	return fault.NotFound("there is no plan for the session %s in %s; %s", p.session, p.PlansDir(), next)
}

// read returns the plan as it is stored. Its error is a fault.Problem.
func (p place) read() (*plan.Plan, error) {
	data, err := safefile.Read(p.path())
	if err != nil {
		return nil, fault.Unreadable(p.path(), err)
	}
	c, err := plan.Parse(data)
	if err != nil {
		return nil, fault.In(p.path(), err).Then("the file was left as it is: mend it, or move it away to start again")
	}
	// The name is what finds the file, so it outranks what a copied file says.
	c.Session = p.session
	return c, nil
}

// stored is a plan as its file has it.
type stored struct {
	place
	*plan.Plan
}

// all returns the plans, the last changed first, and the files that cannot be read as one.
func all(ws *workspace.Workspace) (storedPlans []stored, problems []fault.Problem) {
	names, problems := records.Entries(ws.PlansDir())
	for _, name := range names {
		session, named := plan.SessionOf(name)
		if !named {
			continue
		}
		p := place{ws, session}
		c, err := p.read()
		if problem, bad := errors.AsType[fault.Problem](err); bad {
			problems = append(problems, problem)
		} else {
			storedPlans = append(storedPlans, stored{p, c})
		}
	}
	slices.SortStableFunc(storedPlans, func(a, b stored) int { return cmp.Compare(b.Updated, a.Updated) })
	return storedPlans, problems
}

// latestHolding returns the plan that was written last of those whose session starts with prefix
// and whose root is dir or above it. Every hook asks this, so no other plan is read whole.
func latestHolding(ws *workspace.Workspace, dir, prefix string) (_ place, found bool) {
	type dated struct {
		place
		written time.Time
	}
	var candidates []dated
	names, _ := records.Entries(ws.PlansDir()) // `canvas list` tells of any trouble
	for _, name := range names {
		if session, named := plan.SessionOf(name); named && strings.HasPrefix(session, prefix) {
			if info, err := safefile.Stat(filepath.Join(ws.PlansDir(), name)); err == nil {
				candidates = append(candidates, dated{place{ws, session}, info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b dated) int { return b.written.Compare(a.written) })
	holding := map[string]bool{}
	holds := func(root string) bool {
		if _, known := holding[root]; !known {
			holding[root] = filepath.IsAbs(root) && safefile.Within(root, dir) && ws.Admit("the root", root) == nil
		}
		return holding[root]
	}
	for _, candidate := range candidates {
		if root, known := candidate.peekRoot(); known && !holds(root) {
			continue
		}
		if c, err := candidate.read(); err == nil && holds(c.Root) {
			return candidate.place, true
		}
	}
	return place{}, false
}

func (p place) peekRoot() (root string, known bool) {
	file, _, err := safefile.Open(p.path())
	if err != nil {
		return "", false
	}
	defer file.Close()
	return plan.PeekRoot(io.LimitReader(file, safefile.MaxSize))
}

// ByID returns the workspace for the session whose plan has this id.
func ByID(ws *workspace.Workspace, id string) (*workspace.Workspace, error) {
	storedPlans, problems := all(ws)
	for _, c := range storedPlans {
		if c.ID == id {
			return ws.WithSession(c.session), nil
		}
	}
	next := "`fieldnotes canvas list` shows the plans"
	if len(problems) > 0 {
		next = problems[0].Error()
	}
	return nil, fault.NotFound("there is no plan %q; %s", plain.Shorten(id, 60), next)
}
