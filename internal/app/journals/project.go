package journals

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/git"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/store"
)

// Folder is the folder of a store that holds one journal for each project.
const Folder = kind.JournalFolder

// projectName names the working project's journals within Folder.
func projectName(s *store.Store) (string, error) {
	working, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("cannot find the working folder: %w; name the journal's folder with --dir", err)
	}
	working = safefile.Real(working)
	tree := git.WorkTree(working)
	project := cmp.Or(tree, working)
	key := project
	// A project's own store travels with it, so the name must survive a move or a clone.
	if home := safefile.Real(filepath.Dir(s.Dir)); filepath.Base(s.Dir) == store.ProjectFolder {
		if safefile.Within(project, home) && (project == home || tree != "") {
			return "project", nil
		}
		if rel, err := filepath.Rel(home, project); err == nil && filepath.IsLocal(rel) {
			key = filepath.ToSlash(rel)
		}
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-%x", note.Slug(filepath.Base(project)), sum[:4]), nil
}
