package patches

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
)

// packageManager is the project whose package manager applies the patches in a folder. The paths in such
// a patch start within its package.
type packageManager struct {
	*tree
	patch.Project
	// folder is the project's in the tree, and patches that of the patches in the project. It is
	// empty if they lie elsewhere.
	folder, patches string
}

var errNotListed = errors.New("the project lists its patches, and this is none of them")

// managerOf returns the nearest project above dir that lists patches, or else the nearest that has packages.
func (t *tree) managerOf(dir string) (packageManager, error) {
	rel, inTree := safefile.Below(t.real, safefile.Real(dir))
	if !inTree {
		rel = "."
	}
	nearest := packageManager{tree: t, folder: "."}
	for _, folder := range foldersUpFrom(rel) {
		project, err := t.Project(folder)
		if err != nil {
			return nearest, err
		}
		if len(project.Patched) > 0 {
			m := packageManager{tree: t, Project: project, folder: folder}
			if inTree {
				m.patches, _ = safefile.Below(t.path(folder), t.path(rel))
			}
			return m, nil
		}
		if nearest.folder == "." && safefile.IsDir(t.path(path.Join(folder, patch.Modules))) {
			nearest.folder = folder
		}
	}
	return nearest, nil
}

// pinsOf returns the packages that a file is for, or none if its paths start at the tree's top.
func (m packageManager) pinsOf(file string, data []byte) ([]patch.Pin, error) {
	file = filepath.ToSlash(file)
	for listed, pins := range m.Patched {
		if listed == path.Join(m.patches, file) || (m.patches == "" && path.Base(listed) == file) {
			return pins, nil
		}
	}
	text := string(data)
	if !strings.HasPrefix(text, "diff --git ") || strings.HasPrefix(text, "diff --git a/"+patch.Modules+"/") {
		return nil, nil
	}
	pins := patch.PinsByName(file)
	at := slices.IndexFunc(pins, func(pin patch.Pin) bool { return len(m.copiesOf(m.folder, pin.Name)) > 0 })
	if at < 0 && (len(pins) == 0 || pins[0].Versions == "" || !safefile.Exists(m.path(path.Join(m.folder, "package.json")))) {
		return nil, nil
	}
	// A workspace of yarn lists its patches in its own package.json.
	if len(m.Patched) > 0 && !strings.Contains(m.patches, ".yarn") {
		return nil, errNotListed
	}
	return []patch.Pin{pins[max(0, at)]}, nil
}

// homeOf returns the folder of the nearest copy that a pin admits.
func (m packageManager) homeOf(pin patch.Pin) (string, error) {
	copies := m.copiesOf(m.folder, pin.Name)
	for _, found := range copies {
		if pin.Admits(found.version) {
			return found.folder, nil
		}
	}
	next := "install that version, and import again"
	if len(copies) == 0 && safefile.Exists(m.path(path.Join(m.folder, ".pnp.cjs"))) {
		next = "yarn's Plug'n'Play keeps packages in zip files, so set `nodeLinker: node-modules` and install again"
	}
	return "", fmt.Errorf("it is for %s, and %s; %s", pin, describeCopies(copies), next)
}
