package patches

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/textfile"
)

// Document is a checks file or a diff that the user gave, and what to call it in an error.
type Document struct {
	Name string
	Data []byte
}

// Origin says where a new patch's signs come from. With both Checks and a diff, the signs are
// the given ones, and the diff is only kept.
type Origin struct {
	// Tree is a name in the trees setting, or empty for the main tree.
	Tree         string
	Checks, Diff *Document
	// FromGit takes the tree's uncommitted edits as the diff: those below Paths, or else all.
	// FromEdits does so with the edits since `patch start`.
	FromGit, FromEdits bool
	Paths              []string
	// AllowSecret lets the base file keep text that looks like a key.
	AllowSecret bool
}

// Given reports whether there is anything to take signs from.
func (o Origin) Given() bool { return o.Checks != nil || o.Diff != nil || o.FromGit || o.FromEdits }

// Registration is what is written beside a new patch's note. Diff and Base are nil if there are none.
type Registration struct {
	Checks, Diff, Base []byte
	Header             patch.Header
	// Order is its place among the store's patches.
	Order int
}

// Register returns the files for a new patch. It writes nothing.
func (v *Survey) Register(origin Origin) (made Registration, err error) {
	t, unusable := v.usableTree(origin.Tree)
	if unusable != nil && (origin.FromGit || origin.FromEdits || origin.Checks == nil) {
		return made, fmt.Errorf("signs are derived against the tree, but %w", unusable)
	}
	if origin.FromGit || origin.FromEdits {
		if origin.Diff, err = v.editsOf(t, origin); err != nil {
			return made, err
		}
	}
	var diff *patch.Diff
	if origin.Diff != nil {
		if diff, err = patch.ParseDiff(origin.Diff.Data); err != nil {
			return made, fmt.Errorf("%s: %w", origin.Diff.Name, err)
		}
	}
	if origin.Checks == nil {
		if made, err = v.derived(diff, origin.Diff.Data, t.Tree, origin.AllowSecret); err != nil {
			return made, fmt.Errorf("nothing was registered from %s: %w", origin.Diff.Name, err)
		}
	} else if made.Checks, err = handMade(*origin.Checks, t); err != nil {
		return made, err
	} else if diff != nil {
		if made.Diff, made.Header = patch.Applicable(origin.Diff.Data), diff.Header(); unusable == nil {
			made.Base = v.baseFile(diff, t.Tree, origin.AllowSecret)
		}
	}
	earlier, err := v.everyPatch()
	made.Order = nextOrder(earlier)
	return made, err
}

func (v *Survey) editsOf(t *tree, origin Origin) (*Document, error) {
	paths, err := t.relativeAll(v.ws.WorkDir, origin.Paths)
	if err != nil {
		return nil, err
	}
	if origin.FromEdits {
		data, err := v.sinceStart(t, paths)
		return &Document{"the edits in " + t.dir, data}, err
	}
	data, err := v.uncommitted(t, paths)
	return &Document{"the uncommitted edits in " + t.dir, data}, err
}

// derived returns the files for a diff, whose bytes are data.
func (v *Survey) derived(diff *patch.Diff, data []byte, tree *patch.Tree, allowSecret bool) (Registration, error) {
	checks, caveats, err := diff.Derive(tree)
	if err != nil {
		return Registration{}, err
	}
	for _, caveat := range caveats {
		v.ws.Warnf("%s", caveat)
	}
	made := Registration{Diff: patch.Applicable(data), Base: v.baseFile(diff, tree, allowSecret), Header: diff.Header()}
	made.Checks, err = jsonio.MarshalIndent(checks, " ")
	return made, err
}

// baseFile returns the text that a later merge needs, or nil. A store is often shared, so a file
// that has a secret anywhere is left out.
func (v *Survey) baseFile(diff *patch.Diff, tree *patch.Tree, allowSecret bool) []byte {
	const mostBytes = 2 << 20 // JSON may make six bytes of one, and a file of the store has a limit
	base, size := diff.Base(tree), 0
	for _, name := range slices.Sorted(maps.Keys(base.Files)) {
		why := ""
		if text := base.Files[name]; size+len(text) > mostBytes {
			why = "is too large to keep"
		} else if !allowSecret && secret.Refuse(name, string(text)) != nil {
			why = "seems to hold a secret, and is kept only with --allow-secret"
		} else {
			size += len(text)
			continue
		}
		delete(base.Files, name)
		v.ws.Warnf("the whole text of %s %s; without it the patch is applied there, but never merged", name, why)
	}
	data, err := jsonio.MarshalIndent(base, " ")
	if err != nil || len(base.Files) == 0 {
		return nil
	}
	return data
}

// handMade checks given signs, also against the tree if there is one, and returns them as UTF-8.
func handMade(given Document, t *tree) ([]byte, error) {
	checks, err := patch.Parse(given.Data)
	if err != nil {
		return nil, fault.In(given.Name, err)
	}
	if name := t.escaping(checks); name != "" {
		return nil, fmt.Errorf("%s: %s: %w; name a file within it", given.Name, name, errLeavesTree)
	}
	return []byte(strings.TrimRight(textfile.Read(given.Data), "\n") + "\n"), nil
}
