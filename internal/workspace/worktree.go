package workspace

import (
	"path/filepath"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
)

// worktree is a linked git worktree that uses the store of its main checkout.
type worktree struct {
	top, main string
	// formerDir is the project store that lies above the worktree, if one does.
	formerDir string
}

// projectStore returns the project's store for the working folder, or "".
func (ws *Workspace) projectStore() string {
	found := ws.nearest(ProjectFolder)
	if ws.WorkDir == "" {
		return found
	}
	here := safefile.Real(ws.WorkDir)
	top := git.WorkTree(here)
	if top == "" || found != "" && !ws.opts.borrows && safefile.Within(top, filepath.Dir(found)) {
		return found
	}
	main := gitdir.MainCheckout(top)
	if main == "" {
		return found
	}
	rel, _ := safefile.Below(top, here)
	borrowed := nearestTo(filepath.Join(main, rel), ProjectFolder)
	if borrowed == "" || !safefile.Within(main, filepath.Dir(borrowed)) {
		return found
	}
	ws.worktree = worktree{top, main, found}
	return borrowed
}

// MainCheckout is for a git worktree that has a store of its own, as it does if the store is committed. It returns
// the workspace that it would have without, or nil.
func (s Stores) MainCheckout() *Workspace {
	ws := s.here
	top := git.WorkTree(ws.WorkDir)
	if ws.WasNamed || ws.worktree.top != "" || top == "" || safefile.IsDir(filepath.Join(top, ".git")) {
		return nil
	}
	opts := ws.opts
	opts.borrows = true
	if main, err := Open(opts); err == nil && main.worktree.top != "" {
		return main
	}
	return nil
}

// moveTrees makes each tree inside the main checkout mean the same place in the worktree.
func (ws *Workspace) moveTrees(settings *Settings) {
	w := ws.worktree
	if w.top == "" {
		return
	}
	move := func(dir string) string {
		if dir == "" || safefile.Within(w.top, dir) {
			return dir
		}
		rel, inMain := safefile.Below(w.main, safefile.Real(dir))
		if !inMain {
			return dir
		}
		moved := filepath.Join(w.top, rel)
		if err := ws.Admit("the tree of this worktree", moved); err != nil {
			ws.Warnf("%v", err)
			return ""
		}
		return moved
	}
	settings.CoreRoot = move(settings.CoreRoot)
	for name, dir := range settings.Trees {
		settings.Trees[name] = move(dir)
	}
}

// Worktree returns the top of the git worktree in which the caller works, if that uses its main checkout's store.
func (ws *Workspace) Worktree() string { return ws.worktree.top }

// former returns the store that such a worktree would use if it were an ordinary folder, or nil.
func (ws *Workspace) former() *Workspace {
	w := ws.worktree
	if w.top == "" || w.formerDir != "" && safefile.Real(w.formerDir) == safefile.Real(ws.Dir) {
		return nil
	}
	former, err := ws.Stores().User()
	if w.formerDir != "" {
		former, err = ws.openOther(w.formerDir, ws.user.flags)
	}
	if err != nil || former == ws || !former.Exists() {
		return nil
	}
	return former
}
