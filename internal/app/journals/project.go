package journals

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/store"
)

// Folder is the folder of a store that holds one journal for each project.
const Folder = "journal"

// projectFolder names the working project's journal within Folder.
func projectFolder(s *store.Store) (string, error) {
	working, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("cannot find the working folder: %w; name the journal's folder with --dir", err)
	}
	project := workTree(safefile.Real(working))
	key := project
	// A project's own store travels with it, so the name must survive a move or a clone.
	if home := safefile.Real(filepath.Dir(s.Dir)); filepath.Base(s.Dir) == store.ProjectFolder {
		if safefile.Within(project, home) && (project == home || isWorkTree(project)) {
			return "project", nil
		}
		if rel, err := filepath.Rel(home, project); err == nil && filepath.IsLocal(rel) {
			key = filepath.ToSlash(rel)
		}
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-%x", note.Slug(filepath.Base(project)), sum[:4]), nil
}

// workTree returns the git work tree that holds dir, or else dir.
func workTree(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if isWorkTree(at) {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

func isWorkTree(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}
