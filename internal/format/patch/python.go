package patch

import (
	"path"
	"slices"
	"strings"
)

// pip puts a folder such as relay-1.0.dist-info beside the modules that it installs.
const distInfo = ".dist-info"

// IsDistInfo reports whether a name is that of the folder in which pip describes a package.
func IsDistInfo(name string) bool { return strings.HasSuffix(name, distInfo) }

// distribution returns the Python package that installed a module or its folder, if just one did.
func (t *Tree) distribution(module string) Identity {
	parent, base := path.Dir(module), path.Base(module)
	var all, owners []Identity
	for _, folder := range t.names(parent) {
		if name, version, ok := strings.Cut(strings.TrimSuffix(folder, distInfo), "-"); ok && IsDistInfo(folder) {
			all = append(all, Identity{name, Version{version, path.Join(parent, folder)}})
		}
	}
	for _, id := range all {
		if id.IsCalled(strings.TrimSuffix(base, ".py")) {
			owners = append(owners, id)
		}
	}
	if owners == nil { // as PyYAML installs yaml
		owners = slices.DeleteFunc(all, func(id Identity) bool {
			installed := "\n" + t.file(id.Source+"/RECORD").text
			return !strings.Contains(installed, "\n"+base+"/") && !strings.Contains(installed, "\n"+base+",")
		})
	}
	if len(owners) != 1 {
		return Identity{}
	}
	return owners[0]
}

// SourceDistribution returns what the PKG-INFO in a folder says, if there is one.
func (t *Tree) SourceDistribution(folder string) (id Identity) {
	file := path.Join(folder, "PKG-INFO")
	header, _, _ := strings.Cut(t.file(file).text, "\n\n")
	for line := range strings.Lines(header) {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "Name":
			id.Name = strings.TrimSpace(value)
		case "Version":
			id.Version = Version{strings.TrimSpace(value), file}
		}
	}
	return id
}
