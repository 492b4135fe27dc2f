package patch

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deps.dev/util/semver"
	"go.yaml.in/yaml/v3"

	"fieldnotes/internal/text/jsonio"
)

// Project is what a project's files tell npm, pnpm, yarn and bun. Its paths start at its own folder.
type Project struct {
	// Patched holds, by a patch's file, the packages that it is for.
	Patched map[string][]Pin
	// Workspaces are the globs of its own packages, each of which may have a node_modules.
	Workspaces []string
}

// Project reads the package.json and the pnpm-workspace.yaml in a folder. Neither has to be there.
func (t *Tree) Project(folder string) (Project, error) {
	type patched = map[string]string
	var manifest struct {
		PatchedDependencies patched
		Pnpm                struct{ PatchedDependencies patched }
		Workspaces          any // a list, or an object that holds one

		Resolutions, Dependencies, DevDependencies, OptionalDependencies map[string]any
	}
	var pnpm struct {
		PatchedDependencies patched  `yaml:"patchedDependencies"`
		Packages            []string `yaml:"packages"`
	}
	name := path.Join(folder, "package.json")
	if data := t.file(name).data; data != nil {
		if err := jsonio.Decode(data, &manifest); err != nil {
			return Project{}, fmt.Errorf("%s: %w; mend it", name, err)
		}
	}
	name = path.Join(folder, "pnpm-workspace.yaml")
	if err := yaml.Unmarshal([]byte(t.file(name).text), &pnpm); err != nil {
		return Project{}, fmt.Errorf("%s: %w; mend it", name, err)
	}
	p := Project{map[string][]Pin{}, append(pnpm.Packages, globsOf(manifest.Workspaces)...)}
	for _, files := range []patched{manifest.PatchedDependencies, manifest.Pnpm.PatchedDependencies, pnpm.PatchedDependencies} {
		p.addPatched(files)
	}
	for _, wanted := range []map[string]any{manifest.Resolutions, manifest.Dependencies, manifest.DevDependencies,
		manifest.OptionalDependencies} {
		for _, key := range slices.Sorted(maps.Keys(wanted)) {
			reference, _ := wanted[key].(string)
			p.addYarns(reference)
		}
	}
	return p, nil
}

func globsOf(workspaces any) (globs []string) {
	if object, ok := workspaces.(map[string]any); ok {
		workspaces = object["packages"]
	}
	list, _ := workspaces.([]any)
	for _, item := range list {
		if glob, ok := item.(string); ok {
			globs = append(globs, glob)
		}
	}
	return globs
}

// add joins the versions of one package that share a file.
func (p Project) add(file string, pin Pin) {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	pins := p.Patched[file]
	at := slices.IndexFunc(pins, func(other Pin) bool { return other.Name == pin.Name })
	switch {
	case at < 0:
		p.Patched[file] = append(pins, pin)
	case pins[at].Versions != "" && pins[at].Versions != pin.Versions:
		pins[at].Versions += " || " + cmp.Or(pin.Versions, "*")
	}
}

// addPatched takes a patchedDependencies. As in pnpm, a version outranks a range, and that a bare name.
func (p Project) addPatched(files map[string]string) {
	keys := slices.Sorted(maps.Keys(files))
	for _, key := range keys {
		pin := pinOf(key)
		for _, otherKey := range keys {
			other := pinOf(otherKey)
			if other.Name == pin.Name && other.rank() > pin.rank() && files[otherKey] != files[key] {
				pin.Except = append(pin.Except, other.Versions)
			}
		}
		p.add(files[key], pin)
	}
}

func (p Pin) rank() int {
	if p.Versions == "" || p.Versions == "*" {
		return 0
	}
	if version, err := semver.NPM.Parse(p.Versions); err != nil || version.IsWildcard() {
		return 1
	}
	return 2
}

// pinOf reads a name with or without versions, such as @scope/name@1.2.3. What stands for a version
// but is none, such as an address, does not narrow the patch.
func pinOf(key string) Pin {
	at := strings.Index(key[min(1, len(key)):], "@") + 1
	if at == 0 {
		return Pin{Name: key}
	}
	pin := Pin{Name: key[:at], Versions: key[at+1:]}
	if pin.validate() != nil {
		pin.Versions = ""
	}
	return pin
}

// addYarns takes a reference such as patch:ms@npm%3A2.1.3#~/.yarn/patches/ms.patch. In a patch of
// a patch, the inner reference is escaped once more.
func (p Project) addYarns(reference string) (pin Pin) {
	reference, isPatch := strings.CutPrefix(reference, "patch:")
	if !isPatch {
		return pin
	}
	source, files, _ := strings.Cut(reference, "#")
	source, _ = url.PathUnescape(source) // what is not escaped rightly names no package
	if _, inner, stacked := strings.Cut(source, "@patch:"); stacked {
		pin = p.addYarns("patch:" + inner)
	} else {
		source, _, _ = strings.Cut(source, "::")
		pin = pinOf(strings.Replace(source, "@npm:", "@", 1))
	}
	files, _, _ = strings.Cut(files, "::")
	for file := range strings.SplitSeq(files, "&") {
		if file, err := url.PathUnescape(strings.TrimPrefix(file, "optional!")); err == nil && pin.Name != "" {
			p.add(strings.TrimPrefix(file, "~/"), pin)
		}
	}
	return pin
}

var (
	yarnFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(@?[\w.-]+?)-npm-(\d+\.\d+\.\d+[\w.+-]*)-[0-9a-f]{10}\.patch$`)
	})
	pnpmFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(@[\w.-]+?)(?:__|%2[Ff]))?([\w.-]+?)(?:@(\d[\w.+-]*))?\.patch$`)
	})
)

// PinsByName returns the packages that a patch's file may be for, by the name that pnpm, bun or
// yarn gave it. Yarn's does not show where a scope ends, so there may be several.
func PinsByName(file string) (pins []Pin) {
	if parts := yarnFile().FindStringSubmatch(file); parts != nil {
		name, version := parts[1], parts[2]
		if name[0] != '@' {
			return []Pin{{Name: name, Versions: version}}
		}
		for at, char := range name {
			if char == '-' {
				pins = append(pins, Pin{Name: name[:at] + "/" + name[at+1:], Versions: version})
			}
		}
		return pins
	}
	if parts := pnpmFile().FindStringSubmatch(file); parts != nil {
		return []Pin{{Name: path.Join(parts[1], parts[2]), Versions: parts[3]}}
	}
	return nil
}
