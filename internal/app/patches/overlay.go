package patches

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
)

// overlay is a release in the place that it has, or would have, in a tree.
type overlay struct {
	*release
	tree *tree
	// inner is the release's folder that stands for folder in the tree.
	inner, folder string
	// paths are the files and folders of the tree that are the release's to fill.
	paths []string
}

func (o overlay) covers(name string) bool {
	return slices.ContainsFunc(o.paths, func(path string) bool { return isBelow(name, path) })
}

// sourceOf returns who has a path of the tree once the release is there, and what they call it.
func (o overlay) sourceOf(name string) (patch.Source, string) {
	if o.covers(name) {
		return o.source, path.Join(o.inner, within(o.folder, name))
	}
	return o.tree, name
}

func (o overlay) ReadFile(name string) ([]byte, error) {
	source, name := o.sourceOf(name)
	return source.ReadFile(name)
}

func (o overlay) Executable(name string) (bool, error) {
	source, name := o.sourceOf(name)
	return source.Executable(name)
}

func (o overlay) Names(folder string) []string {
	source, folder := o.sourceOf(folder)
	return source.Names(folder)
}

func (o overlay) Tag() string {
	source, _ := o.sourceOf(".")
	return source.Tag()
}

// asTree returns the tree as it would be with the release in it.
func (o overlay) asTree() *patch.Tree {
	laid := patch.NewTree(o)
	for _, folder := range o.paths {
		if o.id.Known() {
			laid.SetVersion(folder, o.id.Version)
		}
	}
	return laid
}

// filesInTree returns the release's files by their paths in the tree.
func (o overlay) filesInTree() (names []string) {
	for _, file := range o.files {
		if isBelow(file, o.inner) {
			names = append(names, path.Join(o.folder, within(o.inner, file)))
		}
	}
	return names
}

// isItself reports whether the release is the very folder that it is to be compared with.
func (o overlay) isItself() bool {
	return safefile.Real(filepath.Join(o.real, filepath.FromSlash(o.inner))) == safefile.Real(o.tree.path(o.folder))
}

// layOver finds in which of the folders the release belongs: where the tree has most of its files,
// of which the wanted ones count even if they are gone. It reports false if it belongs in none.
func (r *release) layOver(t *tree, folders, wanted []string) (best overlay, found bool) {
	inners := []string{r.root, "."}
	if r.SourceDistribution(r.root).Name != "" {
		inners = append(inners, path.Join(r.root, "src"), path.Join(r.root, "lib"))
	}
	most := 0
	for _, folder := range folders {
		for _, inner := range inners {
			o := overlay{release: r, tree: t, inner: inner, folder: folder}
			count := o.countShared()
			for _, name := range wanted {
				if isBelow(name, folder) && slices.Contains(r.files, path.Join(inner, within(folder, name))) {
					count++
				}
			}
			if count <= most {
				continue
			}
			o.paths = o.ownPaths()
			if len(o.paths) > 0 && o.isSamePackage() {
				best, most = o, count
			}
		}
	}
	return best, most > 0
}

// countShared estimates how many of the release's files the tree has.
func (o overlay) countShared() int {
	const mostLooks = 200
	key := [2]string{o.inner, o.tree.path(o.folder)}
	count, known := o.counted[key]
	if known {
		return count
	}
	names := o.filesInTree()
	step := 1 + len(names)/mostLooks
	for i := 0; i < len(names); i += step {
		if safefile.Exists(o.tree.path(names[i])) {
			count += step
		}
	}
	o.counted[key] = count
	return count
}

// ownPaths returns what the release fills in the tree: the whole folder, unless that is shared with other
// packages, as site-packages is.
func (o overlay) ownPaths() (paths []string) {
	brought := o.filesInTree()
	paths = []string{o.folder}
	if o.tree.isSitePackages(o.folder) || slices.ContainsFunc(o.source.Names(o.inner), patch.IsDistInfo) {
		paths = nil
		for _, name := range namesIn(o.folder, brought) {
			if top := path.Join(o.folder, name); !patch.IsDistInfo(name) && safefile.Exists(o.tree.path(top)) {
				paths = append(paths, top)
			}
		}
	}
	// A folder that holds nothing but one other may be a namespace.
	for i := range paths {
		for only := namesIn(paths[i], brought); len(only) == 1; only = namesIn(paths[i], brought) {
			if slices.Contains(brought, path.Join(paths[i], only[0])) {
				break
			}
			paths[i] = path.Join(paths[i], only[0])
		}
	}
	return slices.DeleteFunc(paths, func(top string) bool {
		owner := o.tree.Identify(top)
		return len(paths) > 1 && owner.Name != "" && o.id.Name != "" && !owner.IsCalled(o.id.Name)
	})
}

func (t *tree) isSitePackages(folder string) bool {
	return strings.HasSuffix(t.path(folder), "-packages") || slices.ContainsFunc(t.Names(folder), patch.IsDistInfo)
}

// installedID returns what the tree says is in the release's place.
func (o overlay) installedID() (id patch.Identity) {
	for _, folder := range append(slices.Clone(o.paths), o.folder) {
		if id == (patch.Identity{}) && (o.covers(folder) || !o.tree.isSitePackages(folder)) {
			id = o.tree.Identify(folder)
		}
	}
	return id
}

// isSamePackage goes by the names. If only the release has one, a file must be much alike in
// both: any project may have an index.js.
func (o overlay) isSamePackage() bool {
	if o.id.Name == "" {
		return true
	}
	if id := o.installedID(); id.Name != "" {
		return id.IsCalled(o.id.Name)
	}
	if _, name := patch.InstalledIn(o.folder + "/"); name == o.id.Name || path.Base(o.paths[0]) == o.id.Name {
		return true
	}
	laid := patch.NewTree(o)
	return slices.ContainsFunc(o.filesInTree(), func(name string) bool { return o.covers(name) && laid.Alike(o.tree.Tree, name) })
}
