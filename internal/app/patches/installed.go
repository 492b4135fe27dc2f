package patches

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

// installed is one copy of an npm package.
type installed struct {
	// folder is the shortest way to it in the tree, and real is that path without links.
	folder, real string
	manifest     []byte
	version      string
}

// installation returns the packages that a project's code can load, the nearest first. It follows
// links as Node does, since pnpm keeps old copies that nothing links to any more.
func (t *tree) installation(project string) []installed {
	if known, ok := t.installations[project]; ok {
		return known
	}
	modules := path.Join(project, patch.Modules)
	queue := []string{modules}
	settings, _ := t.Project(project) // without its workspaces, the links to them still lead there
	for _, glob := range settings.Workspaces {
		for _, folder := range t.foldersLike(project, glob) {
			queue = append(queue, path.Join(folder, patch.Modules))
		}
	}
	queue = append(queue, modules+"/.pnpm/"+patch.Modules, modules+"/.bun/"+patch.Modules)
	var all []installed
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, found := range t.packagesIn(queue[0]) {
			if seen[found.real] {
				continue
			}
			seen[found.real] = true
			found.manifest, _ = t.ReadFile(found.real + "/package.json") // without one, it is no copy of anything
			all, queue = append(all, found), append(queue, found.real+"/"+patch.Modules)
			// A linked package finds its dependencies beside its real folder.
			if home, name := patch.InstalledIn(found.real + "/"); home == found.real && found.folder != found.real {
				queue = append(queue, strings.TrimSuffix(home, "/"+name))
			}
		}
	}
	t.installations[project] = all
	return all
}

// packagesIn lists a node_modules, or a scope in one. Links that leave the tree are left out.
func (t *tree) packagesIn(modules string) (found []installed) {
	entries, _ := safefile.ReadDir(t.path(modules)) // most packages have none
	if len(entries) == 0 {
		return nil
	}
	realModules := t.resolved(modules)
	for _, entry := range entries {
		name := entry.Name()
		one := installed{folder: modules + "/" + name, real: realModules + "/" + name}
		if !entry.IsDir() {
			one.real = t.resolved(one.folder)
		}
		switch {
		case name[0] == '.' || realModules == "" || one.real == "":
		case name[0] == '@' && path.Base(modules) == patch.Modules:
			found = append(found, t.packagesIn(one.folder)...)
		default:
			found = append(found, one)
		}
	}
	return found
}

// resolved returns a path of the tree with its links followed, or "" if they lead out of it.
func (t *tree) resolved(name string) string {
	rel, below := safefile.Below(t.real, safefile.Real(t.path(name)))
	if !below {
		return ""
	}
	return rel
}

// foldersLike returns the folders below top that a glob names. It goes one folder deep for **.
func (t *tree) foldersLike(top, glob string) []string {
	folders := []string{top}
	for part := range strings.SplitSeq(path.Clean(glob), "/") {
		var next []string
		for _, folder := range folders {
			for _, name := range t.Names(folder) {
				if matches, _ := path.Match(part, name); matches && safefile.IsDir(t.path(path.Join(folder, name))) {
					next = append(next, path.Join(folder, name))
				}
			}
		}
		folders = next
	}
	return folders
}

// copiesOf returns a package's copies in a project, those under an alias too.
func (t *tree) copiesOf(project, name string) (copies []installed) {
	last := []byte(path.Base(name) + `"`)
	for _, found := range t.installation(project) {
		var manifest struct{ Name, Version string }
		_, folderName := patch.InstalledIn(found.folder + "/")
		if folderName != name && !bytes.Contains(found.manifest, last) { // spares most manifests their parsing
			continue
		}
		if jsonio.Decode(found.manifest, &manifest) == nil && cmp.Or(manifest.Name, folderName) == name {
			found.version = manifest.Version
			copies = append(copies, found)
		}
	}
	return copies
}

// projectOf returns the folder whose installation holds a package: the tree's top, unless the
// package belongs to a project of its own below that.
func (t *tree) projectOf(folder string) string {
	project, _, _ := strings.Cut("/"+folder, "/"+patch.Modules+"/")
	if project == "" {
		return "."
	}
	project = project[1:]
	isBelowProject := func(found installed) bool { return isBelow(found.folder, project) || found.real == project }
	if slices.ContainsFunc(t.installation("."), isBelowProject) {
		return "."
	}
	return project
}

// describeCopies says which versions are installed.
func describeCopies(copies []installed) string {
	var versions []string
	for _, found := range copies {
		versions = append(versions, cmp.Or(found.version, "no version"))
	}
	if versions == nil {
		return "none is installed"
	}
	return "the tree has " + listOf(slices.Compact(slices.Sorted(slices.Values(versions))))
}
