package patch

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Checks is a checks file.
type Checks struct {
	SchemaVersion json.Number `json:"schema_version"`
	// Package is the folder whose version the bounds are about, if that is not the tree's top.
	Package string `json:"package_dir,omitempty"`
	// Pin is set for a patch that is only for some versions of an npm package.
	Pin      *Pin      `json:"npm_package,omitempty"`
	Editions []Edition `json:"editions"`
}

// Edition is how a patch looks in a range of the tree's versions.
type Edition struct {
	When     Bounds `json:"when"`
	Targets  []Rule `json:"targets"`
	Upstream []Rule `json:"upstream,omitempty"`
	// MadeOn is the version on which the signs were derived.
	MadeOn string `json:"made_on,omitempty"`
	// KeptDiff is this edition's diff, once a refresh has given the patch another.
	KeptDiff *Bytes `json:"kept_diff,omitempty"`
}

// Bounds are inclusive; an empty one is open.
type Bounds struct {
	Min string `json:"min_version,omitempty"`
	Max string `json:"max_version,omitempty"`
}

// Match says how a rule's signs are looked for.
type Match string

// The ways to match. CRLF equals LF in all of them.
const (
	Substring Match = ""
	// Lines matches whole consecutive lines, outer white space aside.
	Lines Match = "lines"
	// Exact is Lines with all white space and the last line end, for a change to nothing else.
	Exact Match = "exact"
	// indented is Lines under a rule's KeepIndent.
	indented Match = "indented"
)

// Rule holds the signs of one file.
type Rule struct {
	File  string `json:"file"`
	Match Match  `json:"match,omitempty"`
	// KeepIndent makes the white space in front of each line a part of a sign that matches Lines.
	KeepIndent bool `json:"keep_indent,omitempty"`
	// AtStart and AtEnd tie Contains to an end of the file, where a deletion leaves no other trace.
	AtStart     bool           `json:"at_start,omitempty"`
	AtEnd       bool           `json:"at_end,omitempty"`
	Created     bool           `json:"created,omitempty"`
	Deleted     bool           `json:"deleted,omitempty"`
	Empty       bool           `json:"empty,omitempty"`
	Contains    jsonio.Strings `json:"contains,omitempty"`
	NotContains jsonio.Strings `json:"not_contains,omitempty"`
	// Executable is set if the patch also gives or takes the right to run the file.
	Executable *bool `json:"executable,omitempty"`
}

// Parse reads a checks file. Its error is a fault.Problem that ends with what to do.
func Parse(data []byte) (Checks, error) {
	var checks Checks
	text := textfile.Read(data)
	var syntax hujson.Value
	err := jsonio.Decode(data, &checks)
	if err == nil {
		syntax, err = hujson.Parse([]byte(text))
	}
	if err != nil {
		return Checks{}, fault.In("", err).Then("mend the checks file")
	}
	if offset, err := checkKeys(&syntax); err != nil {
		return Checks{}, fault.At(textfile.LineAt(text, offset), err.Error())
	}
	pointer, err := checks.validate()
	if err == nil {
		return checks, nil
	}
	placed := fault.At(1, strings.TrimPrefix(pointer+": ", "/")+err.Error())
	if value := syntax.Find(pointer); value != nil {
		placed.Line = textfile.LineAt(text, value.StartOffset)
	}
	return Checks{}, placed
}

// checkKeys lets other tools' keys pass, but not a slip that would silently drop signs.
func checkKeys(root *hujson.Value) (offset int, err error) {
	guarded := []string{"contains", "not_contains", "upstream", "min_version", "max_version", "match", "when", "executable", "npm_package"}
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	for value := range root.All() {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			continue
		}
		seen := map[string]bool{}
		for _, member := range object.Members {
			literal, _ := member.Name.Value.(hujson.Literal)
			key := strings.ToLower(literal.String())
			if seen[key] {
				return member.Name.StartOffset, fmt.Errorf("%q is given twice; merge the two", key)
			}
			seen[key] = true
			for _, known := range guarded {
				if key != known && key != "patch" && (bare.Replace(key) == bare.Replace(known) || plain.OneEditApart(key, known)) {
					return member.Name.StartOffset, fmt.Errorf("there is no key %q; write %q", literal.String(), known)
				}
			}
		}
	}
	return 0, nil
}

// validate also spells every path the standard way. It places an error by a JSON pointer.
func (c Checks) validate() (pointer string, err error) {
	if number, _ := c.SchemaVersion.Float64(); c.SchemaVersion != "" && number != 1 {
		return "/schema_version", fmt.Errorf("this program reads only version 1, not %s; update fieldnotes", c.SchemaVersion)
	}
	if len(c.Editions) == 0 {
		return "/editions", errors.New(`there is none; write {"editions": [{"targets": [{"file": "…", "contains": ["…"]}]}]}`)
	}
	if clean, err := CleanPath(c.Package); c.Package != "" && (err != nil || clean != c.Package) {
		return "/package_dir", errors.New("this is no plain path within the tree; write one such as node_modules/ms")
	}
	if c.Pin != nil {
		if err := c.Pin.validate(); err != nil {
			return "/npm_package", err
		}
	}
	for i, edition := range c.Editions {
		at := fmt.Sprintf("/editions/%d", i)
		if err := edition.When.validate(); err != nil {
			return at + "/when", err
		}
		if len(edition.Targets) == 0 {
			return at, errors.New(`it has no "targets"; add one`)
		}
		for j := range edition.Targets {
			if err := edition.Targets[j].validate(); err != nil {
				return fmt.Sprintf("%s/targets/%d", at, j), err
			}
		}
		for j := range edition.Upstream {
			rule := &edition.Upstream[j]
			rule.Created, rule.Deleted, rule.Empty, rule.Executable = false, false, false, nil // these are a target's alone
			if err := rule.validate(); err != nil {
				return fmt.Sprintf("%s/upstream/%d", at, j), err
			}
		}
	}
	return "", nil
}

func (r *Rule) validate() (err error) {
	if r.File, err = CleanPath(r.File); err != nil {
		return err
	}
	if r.Match == "substring" {
		r.Match = Substring
	}
	switch {
	case r.Match != Substring && r.Match != Lines && r.Match != Exact:
		return fmt.Errorf(`"match" is %q; write "lines" or "exact", or leave it out`, r.Match)
	case r.Match == Substring && (r.AtStart || r.AtEnd):
		return errors.New(`"at_start" and "at_end" are about whole lines; add "match": "lines"`)
	case r.KeepIndent && r.Match != Lines:
		return errors.New(`"keep_indent" is about whole lines; write "match": "lines"`)
	case r.Deleted && (r.Created || r.Empty):
		return errors.New(`a "deleted" file cannot be "created" or "empty" too; keep one`)
	case r.Deleted && r.Executable != nil:
		return errors.New(`a "deleted" file has no mode; remove "executable"`)
	case len(r.Contains) == 0 && !r.Deleted && !r.Empty:
		return errors.New(`it has no "contains"; add text that the file has only with the change`)
	case slices.ContainsFunc(slices.Concat(r.Contains, r.NotContains), isBlank):
		return errors.New("a sign is blank, so any file would have it; remove it")
	}
	return nil
}

// CleanPath returns a path within a tree with forward slashes, or refuses one that could leave it.
func CleanPath(name string) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	drive := len(slashed) > 1 && slashed[1] == ':'
	switch {
	case isBlank(name) || path.Clean(slashed) == ".":
		return "", errors.New(`"file" is missing; give a path relative to the tree`)
	case strings.ContainsFunc(name, plain.IsControl):
		return "", fmt.Errorf("the path %q has a control character; write it with forward slashes", name)
	case drive || path.IsAbs(slashed) || slices.Contains(strings.Split(slashed, "/"), ".."):
		return "", fmt.Errorf("the path %q could leave the tree; give one that is relative to the tree and has no .. in it", name)
	}
	return path.Clean(slashed), nil
}

// Rules returns the targets and upstream rules of every edition.
func (c Checks) Rules() []Rule {
	var rules []Rule
	for _, edition := range c.Editions {
		rules = append(append(rules, edition.Targets...), edition.Upstream...)
	}
	return rules
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Targets returns the targets of every edition.
func (c Checks) Targets() []Rule {
	var rules []Rule
	for _, edition := range c.Editions {
		rules = append(rules, edition.Targets...)
	}
	return rules
}
