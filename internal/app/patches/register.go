package patches

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/text/jsonio"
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
	// Clean names a folder or an archive that has the unpatched text for FromEdits.
	Clean string
	Leave
}

// Leave is what the operator allows a patch.
type Leave struct {
	// AllowSecret lets the base file keep text that looks like a key.
	AllowSecret bool
	// SkipBinary takes a diff without its binary files, which have no lines to look for.
	SkipBinary bool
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
	if origin.Checks == nil {
		made, err = v.fromDiff(t, *origin.Diff, origin.Leave)
	} else {
		made, err = v.fromChecks(t, origin)
	}
	if err != nil {
		return made, err
	}
	earlier, err := v.everyPatch()
	made.Order = nextOrder(earlier)
	return made, err
}

func (v *Survey) fromDiff(t *tree, given Document, leave Leave) (Registration, error) {
	diff, data, err := v.wholeDiff(t, given, leave)
	if err != nil {
		return Registration{}, fmt.Errorf("%s: %w", given.Name, err)
	}
	checks, err := v.derive(diff, t.Tree)
	if err != nil {
		return Registration{}, fmt.Errorf("nothing was registered from %s: %w", given.Name, err)
	}
	return newRegistration(checks, diff, data, v.sharedBase(t, diff.Base(t.Tree), leave.AllowSecret))
}

// fromChecks needs no tree, so t may be nil or missing.
func (v *Survey) fromChecks(t *tree, origin Origin) (made Registration, err error) {
	made.Checks, err = handMade(*origin.Checks, t)
	if err != nil || origin.Diff == nil {
		return made, err
	}
	diff, err := patch.ParseDiff(origin.Diff.Data)
	if err != nil {
		return made, fmt.Errorf("%s: %w", origin.Diff.Name, err)
	}
	made.Diff, made.Header = patch.Applicable(origin.Diff.Data), diff.Header()
	if t != nil && t.missing == nil {
		made.Base = v.sharedBase(t, diff.Base(t.Tree), origin.AllowSecret)
	}
	return made, nil
}

// wholeDiff returns what a document does to the tree as one diff, with the bytes to keep of it.
func (v *Survey) wholeDiff(t *tree, given Document, leave Leave) (*patch.Diff, []byte, error) {
	data, err := v.textOnly(given, leave)
	if err != nil {
		return nil, nil, err
	}
	diff, err := patch.ParseDiff(data)
	if err != nil {
		return nil, nil, err
	}
	messages := slices.DeleteFunc(patch.Messages(data), patch.IsCoverLetter)
	if len(messages) < 2 || !errors.Is(diff.Applies(t.Tree), patch.ErrChangedTwice) {
		return diff, data, nil
	}
	series := make([]*patch.Diff, len(messages))
	for i, message := range messages {
		if series[i], err = patch.ParseDiff(message); err != nil {
			return nil, nil, fmt.Errorf("commit %d: %w", i+1, err)
		}
	}
	if data, err = patch.Squash(series, t.Tree); err != nil {
		return nil, nil, fmt.Errorf("%w; check that this is the right tree", err)
	}
	v.ws.Warnf("the %d commits of %s make one patch; `fieldnotes patch import` makes a patch of each", len(series), given.Name)
	diff, err = patch.ParseDiff(data)
	return diff, data, err
}

// textOnly leaves out a diff's stray binary files. Any other may be the point of the patch, and
// an OK without it would be false, so that takes the operator's leave.
func (v *Survey) textOnly(given Document, leave Leave) ([]byte, error) {
	data, dropped := patch.WithoutBinaries(patch.Applicable(given.Data))
	meant := slices.DeleteFunc(slices.Clone(dropped), patch.IsByproduct)
	switch {
	case len(dropped) == 0:
		return data, nil
	case len(meant) > 0 && !leave.SkipBinary:
		return nil, fmt.Errorf("%s: a binary file has no lines to look for; leave it out, "+
			"or pass --skip-binary to take the rest", listOf(meant))
	}
	for _, name := range dropped {
		v.ws.Warnf("%s: %s is not a text file, so it is no part of the patch", given.Name, name)
	}
	return data, nil
}

// Registered follows the writing of new patches' notes: it keeps what is this machine's alone.
// The patches stand without it, so trouble is only a warning.
func (v *Survey) Registered(leave Leave, ids ...string) {
	err := v.ws.Write(v.ctx, func(files *exporter.Files) error {
		v.recordVerdicts(files)
		live, err := v.live()
		live = slices.DeleteFunc(live, func(r record) bool { return !slices.Contains(ids, r.file.ID()) })
		for _, r := range live {
			_, t := v.treeFor(r)
			diff, _ := r.keptDiff() // lint names a broken one
			if t != nil && diff != nil {
				err = errors.Join(err, v.keepLocalBase(files, t, diff, leave.AllowSecret))
			}
		}
		v.markAsTold(v.judgeAll(live))
		return err
	})
	if err != nil {
		v.ws.Warnf("the patch is registered, but %v", err)
	}
}

func (v *Survey) editsOf(t *tree, origin Origin) (*Document, error) {
	paths, err := t.relativeAll(v.ws.WorkDir, origin.Paths)
	if err != nil {
		return nil, err
	}
	if origin.Clean != "" {
		data, err := v.sinceRelease(t, origin.Clean, paths, "")
		return &Document{"the edits in " + t.dir, data}, err
	}
	if origin.FromEdits {
		data, err := v.sinceStart(t, paths)
		return &Document{"the edits in " + t.dir, data}, err
	}
	data, err := v.uncommitted(t, paths)
	return &Document{"the uncommitted edits in " + t.dir, data}, err
}

func (v *Survey) derive(diff *patch.Diff, tree *patch.Tree) (patch.Checks, error) {
	checks, caveats, err := diff.Derive(tree)
	for _, caveat := range caveats {
		v.ws.Warnf("%s", caveat)
	}
	return checks, err
}

// newRegistration returns the files for a diff, whose bytes are data.
func newRegistration(checks patch.Checks, diff *patch.Diff, data, base []byte) (made Registration, err error) {
	made = Registration{Diff: data, Base: base, Header: diff.Header()}
	made.Checks, err = jsonio.MarshalIndent(checks, " ")
	return made, err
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
