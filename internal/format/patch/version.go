package patch

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// Version is a tree's version and where it was read. Both are empty if it has none.
type Version struct {
	Text   string `json:"version"`
	Source string `json:"version_source"`
}

// Known reports whether the version can be held against bounds; 0.0.0 is only a placeholder.
func (v Version) Known() bool { return CompareVersions(v.Text, "0") != 0 }

// numbers returns a version's leading numbers, after a prefix such as "v" or "release-".
func numbers(version string) []string {
	start := strings.IndexAny(version, digits)
	if start < 0 {
		return nil
	}
	var found []string
	for rest, more := version[start:], true; more; {
		tail := strings.TrimLeft(rest, digits)
		if tail == rest {
			break
		}
		found = append(found, strings.TrimLeft(rest[:len(rest)-len(tail)], "0"))
		rest, more = strings.CutPrefix(tail, ".")
	}
	if prefix := strings.ToLower(strings.TrimSpace(version[:start])); len(found) == 1 && prefix != "" && prefix != "v" {
		return nil // a word or a hash with a digit in it
	}
	return found
}

const digits = "0123456789"

// CompareVersions orders versions by their leading numbers, padded with zeros.
func CompareVersions(a, b string) int {
	left, right := numbers(a), numbers(b)
	size := max(len(left), len(right))
	left, right = append(left, make([]string, size-len(left))...), append(right, make([]string, size-len(right))...)
	for i := range size {
		if order := cmp.Or(len(left[i])-len(right[i]), strings.Compare(left[i], right[i])); order != 0 {
			return order
		}
	}
	return 0
}

func (b Bounds) validate() error {
	for _, bound := range []string{b.Min, b.Max} {
		if bound != "" && numbers(bound) == nil {
			return fmt.Errorf("%q is not a version; write numbers, such as 2.4.0", bound)
		}
	}
	return nil
}

// hold spares a tree the search for its version if there are no bounds.
func (b Bounds) hold(tree *Tree, folder string) bool {
	if b == (Bounds{}) {
		return true
	}
	v := tree.VersionOf(folder)
	aboveMin := b.Min == "" || CompareVersions(v.Text, b.Min) >= 0
	return v.Known() && aboveMin && (b.Max == "" || CompareVersions(v.Text, b.Max) <= 0)
}

// Contradicts reports whether two versions are known, and differ. Only those that were written
// for a package manager are compared beyond their numbers.
func (v Version) Contradicts(other Version) bool {
	isExact := func(v Version) bool { return path.Base(v.Source) == "package.json" || v.IsPythons() }
	switch {
	case !v.Known() || !other.Known():
		return false
	case isExact(v) && isExact(other):
		return strings.TrimPrefix(v.Text, "v") != strings.TrimPrefix(other.Text, "v")
	}
	return CompareVersions(v.Text, other.Text) != 0
}

// IsPythons reports whether the version is that of a package as pip installs it.
func (v Version) IsPythons() bool { return IsDistInfo(v.Source) || path.Base(v.Source) == "PKG-INFO" }

// Identity is what a package says of itself. Either part may be empty.
type Identity struct {
	Name string
	Version
}

// IsCalled allows for the spellings that Python takes for one name.
func (id Identity) IsCalled(name string) bool {
	marks := strings.NewReplacer("_", "-", ".", "-")
	return strings.EqualFold(marks.Replace(id.Name), marks.Replace(name))
}

// Identify reads the name and version of the package in a folder, or of a Python module.
// A placeholder for a version is returned only if there is nothing better.
func (t *Tree) Identify(folder string) Identity {
	t = cmp.Or(t.under, t)
	id, known := t.identities[folder]
	if !known {
		id = t.readIdentity(folder)
		t.identities[folder] = id
	}
	return id
}

// SetVersion says what version a folder has, whatever its files say. It must come before any verdict.
func (t *Tree) SetVersion(folder string, version Version) {
	t.identities[folder] = Identity{t.Identify(folder).Name, version}
}

func (t *Tree) readIdentity(folder string) (id Identity) {
	file := path.Join(folder, "VERSION")
	line, _, _ := strings.Cut(strings.TrimSpace(t.file(file).text), "\n")
	id.Version = id.or(line, file)
	for _, manifest := range []string{"pyproject.toml", "package.json", "Cargo.toml"} {
		file := path.Join(folder, manifest)
		name, version := readManifest(manifest, t.file(file).text)
		id = Identity{cmp.Or(id.Name, name), id.or(version, file)}
	}
	if id == (Identity{}) && folder != "." {
		return t.distribution(folder)
	}
	return id
}

// isSettled reports whether there is no need to look further for a version.
func (v Version) isSettled() bool { return v.Text != "" && (v.Known() || numbers(v.Text) == nil) }

// or returns the better of v and a version that was found after it.
func (v Version) or(text, source string) Version {
	found := Version{plain.Shorten(strings.TrimSpace(text), 100), source}
	if v.isSettled() || found.Text == "" || (v.Text != "" && !found.Known()) {
		return v
	}
	return found
}

// PackageOf returns the nearest folder that holds all the paths and has a version of its own, or
// "" if that is the tree's top.
func (t *Tree) PackageOf(names ...string) string {
	for folder := path.Clean(names[0]); folder != "."; folder = path.Dir(folder) {
		outside := func(name string) bool { return !strings.HasPrefix(name+"/", folder+"/") }
		if !slices.ContainsFunc(names, outside) && t.Identify(folder).Known() {
			return folder
		}
	}
	return ""
}

// Version returns the tree's own version, which may be a git tag.
func (t *Tree) Version() Version {
	version := t.Identify(".").Version
	if version.isSettled() {
		return version
	}
	return version.or(cmp.Or(t.under, t).tag(), "git tag")
}

// VersionOf returns the version of the package in a folder, or with no folder that of the tree.
func (t *Tree) VersionOf(folder string) Version {
	if folder == "" {
		return t.Version()
	}
	return t.Identify(folder).Version
}

// readManifest returns nothing for a manifest that is missing or broken.
func readManifest(file, text string) (name, version string) {
	type described struct{ Name, Version any } // Cargo allows a table here
	var manifest struct {
		Version          any
		Project, Package described
		Tool             struct{ Poetry described }
		Workspace        struct{ Package described }
	}
	var top described
	switch {
	case text == "":
		return "", ""
	case file == "package.json":
		_ = jsonio.Decode([]byte(text), &top)
	case toml.Unmarshal([]byte(text), &manifest) != nil:
		return "", ""
	default:
		top.Version = manifest.Version
	}
	for _, part := range []described{manifest.Project, manifest.Tool.Poetry, manifest.Package, manifest.Workspace.Package, top} {
		ownName, _ := part.Name.(string)
		ownVersion, _ := part.Version.(string)
		name, version = cmp.Or(name, ownName), cmp.Or(version, ownVersion)
	}
	return name, version
}
