package git

import (
	"path/filepath"

	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
)

// LinkedWorkTrees returns the tops of the work trees that `git worktree add` has made for the repository of dir.
func LinkedWorkTrees(dir string) []string {
	top := WorkTree(dir)
	if top == "" {
		return nil
	}
	return gitdir.Linked(top)
}

// Counterpart returns where path would be in the work tree that holds dir. It returns "" unless
// the two are in work trees of one repository.
func Counterpart(path, dir string) string {
	path = safefile.Real(path)
	from, to := WorkTree(path), WorkTree(safefile.Real(dir))
	rel, err := filepath.Rel(from, path)
	if from == "" || to == "" || err != nil || safefile.Real(gitdir.Common(from)) != safefile.Real(gitdir.Common(to)) {
		return ""
	}
	return filepath.Join(to, rel)
}
