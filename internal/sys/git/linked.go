package git

import (
	"os"
	"path/filepath"

	"fieldnotes/internal/sys/safefile"
)

// LinkedWorkTrees returns the tops of the work trees that `git worktree add` has made for the repository of dir.
func LinkedWorkTrees(dir string) (tops []string) {
	top := WorkTree(dir)
	if top == "" {
		return nil
	}
	list := filepath.Join(CommonDir(top), "worktrees")
	entries, _ := os.ReadDir(list) // most repositories have none
	for _, entry := range entries {
		if link := follow(filepath.Join(list, entry.Name()), "gitdir", "", ""); link != "" {
			tops = append(tops, filepath.Dir(link))
		}
	}
	return tops
}

// Counterpart returns where path would be in the work tree that holds dir. It returns "" unless
// the two are in work trees of one repository.
func Counterpart(path, dir string) string {
	path = safefile.Real(path)
	from, to := WorkTree(path), WorkTree(safefile.Real(dir))
	rel, err := filepath.Rel(from, path)
	if from == "" || to == "" || err != nil || safefile.Real(CommonDir(from)) != safefile.Real(CommonDir(to)) {
		return ""
	}
	return filepath.Join(to, rel)
}
