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

// findVersion reads the version of the package in a folder, or with no folder that of the tree.
// A placeholder is returned only if there is nothing better.
func (t *Tree) findVersion(folder string) Version {
	var first Version
	isKnown := func(text, source string) bool {
		found := Version{plain.Shorten(strings.TrimSpace(text), 100), source}
		if found.Text != "" && (first.Text == "" || found.Known()) {
			first = found
		}
		return first.Text != "" && (first.Known() || numbers(first.Text) == nil)
	}
	name := path.Join(folder, "VERSION")
	if line, _, _ := strings.Cut(strings.TrimSpace(t.file(name).text), "\n"); isKnown(line, name) {
		return first
	}
	for _, manifest := range []string{"pyproject.toml", "package.json", "Cargo.toml"} {
		if name := path.Join(folder, manifest); isKnown(manifestVersion(manifest, t.file(name).text), name) {
			return first
		}
	}
	if folder == "" {
		isKnown(t.source.Tag(), "git tag")
	}
	return first
}

// PackageOf returns the nearest folder that holds all the paths and has a version of its own, or
// "" if that is the tree's top.
func (t *Tree) PackageOf(names ...string) string {
	for folder := path.Clean(names[0]); folder != "."; folder = path.Dir(folder) {
		outside := func(name string) bool { return !strings.HasPrefix(name+"/", folder+"/") }
		if !slices.ContainsFunc(names, outside) && t.findVersion(folder).Known() {
			return folder
		}
	}
	return ""
}

// VersionOf returns the version of the package in a folder, or with no folder that of the tree.
func (t *Tree) VersionOf(folder string) Version {
	if folder == "" {
		return t.Version()
	}
	return cmp.Or(t.under, t).findVersion(folder)
}

// manifestVersion returns "" for a manifest that is missing or broken, or that has no version.
func manifestVersion(name, text string) string {
	type versioned struct{ Version any } // Cargo allows a table here
	var manifest struct {
		Version          any
		Project, Package versioned
		Tool             struct{ Poetry versioned }
		Workspace        struct{ Package versioned }
	}
	if name == "package.json" {
		var top versioned
		_ = jsonio.Decode([]byte(text), &top)
		manifest.Version = top.Version
	} else if toml.Unmarshal([]byte(text), &manifest) != nil {
		return ""
	}
	for _, value := range []any{manifest.Project.Version, manifest.Tool.Poetry.Version, manifest.Package.Version, manifest.Workspace.Package.Version, manifest.Version} {
		if version, ok := value.(string); ok && version != "" {
			return version
		}
	}
	return ""
}
