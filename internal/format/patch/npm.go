package patch

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// Modules is the folder in which npm and its kin install packages.
const Modules = "node_modules"

// Pin ties a patch to releases of one npm package, as a package manager's own patches are tied.
type Pin struct {
	Name string `json:"name"`
	// Versions is a version or a range in npm's syntax, or empty for all. Except lists those that
	// have a patch of their own.
	Versions string   `json:"versions,omitempty"`
	Except   []string `json:"except,omitempty"`
}

// Admits reports whether the patch is for a version of its package.
func (p Pin) Admits(version string) bool {
	holds := func(versions string) bool {
		constraint, err := semver.NPM.ParseConstraint(versions)
		return versions == "" || versions == version || (err == nil && constraint.Match(version))
	}
	return holds(p.Versions) && !slices.ContainsFunc(p.Except, holds)
}

func (p Pin) String() string { return strings.TrimSpace(p.Name + " " + p.Versions) }

func (p Pin) validate() error {
	if p.Name == "" {
		return errors.New(`it has no "name"; add the package's`)
	}
	for _, versions := range append([]string{p.Versions}, p.Except...) {
		if _, err := semver.NPM.ParseConstraint(versions); err != nil {
			return fmt.Errorf("%q is not a version or a range; write one such as 2.1.3 or ^2.1.0", versions)
		}
	}
	return nil
}

// InstalledIn returns the folder in node_modules that holds a file, and the package's name there.
// Both are empty for any other file.
func InstalledIn(file string) (folder, name string) {
	at := strings.LastIndex("/"+file, "/"+Modules+"/")
	if at < 0 {
		return "", ""
	}
	modules := file[:at+len(Modules)]
	parts, depth := strings.Split(file[len(modules)+1:], "/"), 1
	if strings.HasPrefix(parts[0], "@") {
		depth = 2
	}
	if len(parts) <= depth {
		return "", ""
	}
	name = path.Join(parts[:depth]...)
	return modules + "/" + name, name
}

// Home returns the installed package that holds all the targets, as InstalledIn does.
func (c Checks) Home() (folder, name string) {
	for i, rule := range c.Targets() {
		own, ownName := InstalledIn(rule.File)
		if own == "" || (i > 0 && own != folder) {
			return "", ""
		}
		folder, name = own, ownName
	}
	return folder, name
}

// Shift leads from the folder of one copy of a package to that of another. The zero Shift leads nowhere.
type Shift struct{ From, To string }

// Path returns where a file is in the other copy.
func (s Shift) Path(name string) string {
	if s.From == "" || !strings.HasPrefix(name+"/", s.From+"/") {
		return name
	}
	return s.To + name[len(s.From):]
}

// Shifted returns the same signs for another copy of the package.
func (c Checks) Shifted(s Shift) Checks {
	shift := func(rules []Rule) []Rule {
		rules = slices.Clone(rules)
		for i := range rules {
			rules[i].File = s.Path(rules[i].File)
		}
		return rules
	}
	c.Package, c.Editions = s.Path(c.Package), slices.Clone(c.Editions)
	for i, edition := range c.Editions {
		c.Editions[i].Targets, c.Editions[i].Upstream = shift(edition.Targets), shift(edition.Upstream)
	}
	return c
}

// Shifted returns the same diff for another copy of the package. Its base keeps the diff's own paths.
func (d *Diff) Shifted(s Shift) *Diff {
	if d == nil || s.From == s.To {
		return d
	}
	shifted := *d
	shifted.shift = s
	return &shifted
}
