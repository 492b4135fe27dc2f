package journals

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// ownProject is the folder for the journal of the project that holds the store.
const ownProject = "project"

// projectName names the working project's journals within the store.
func projectName(ws *workspace.Workspace) (string, error) {
	if ws.WorkDir == "" {
		return "", errors.New("cannot find the working folder; name the journal's folder with --dir")
	}
	working := safefile.Real(ws.WorkDir)
	tree := git.WorkTree(working)
	project := cmp.Or(tree, working)
	key := project
	// A project's own store travels with it, so the name must survive a move or a clone.
	if home := safefile.Real(filepath.Dir(ws.Dir)); ws.InProject() {
		if safefile.Within(project, home) && (project == home || tree != "") {
			return ownProject, nil
		}
		key, _ = safefile.Below(home, project)
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-%x", note.Slug(filepath.Base(project)), sum[:4]), nil
}
