package patches

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
	"fieldnotes/internal/workspace"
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
	FromGit bool
	Paths   []string
}

// Given reports whether there is anything to take signs from.
func (o Origin) Given() bool { return o.Checks != nil || o.Diff != nil || o.FromGit }

// Registration is what is written beside a new patch's note. Diff is nil if there is none.
type Registration struct {
	Checks, Diff []byte
	Header       patch.Header
}

// Register returns the files for a new patch. It writes nothing.
func (v *Survey) Register(origin Origin) (Registration, error) {
	t, unusable := v.treeNamed(origin.Tree)
	if unusable == nil {
		unusable = t.missing
	}
	if unusable != nil && (origin.FromGit || origin.Checks == nil) {
		return Registration{}, fmt.Errorf("signs are derived against the tree, but %w", unusable)
	}
	if origin.FromGit {
		data, err := v.uncommitted(t, origin.Paths)
		if err != nil {
			return Registration{}, err
		}
		origin.Diff = &Document{"the uncommitted edits in " + t.dir, data}
	}
	var made Registration
	var diff *patch.Diff
	var err error
	if origin.Diff != nil {
		if diff, err = patch.ParseDiff(origin.Diff.Data); err != nil {
			return made, fmt.Errorf("%s: %w", origin.Diff.Name, err)
		}
		made.Diff, made.Header = applicable(origin.Diff.Data), diff.Header()
	}
	if origin.Checks != nil {
		made.Checks, err = handMade(*origin.Checks, t)
		return made, err
	}
	checks, caveats, err := diff.Derive(t.Tree)
	if err != nil {
		return made, fmt.Errorf("nothing was registered from %s: %w", origin.Diff.Name, err)
	}
	for _, caveat := range caveats {
		v.ws.Warnf("%s", caveat)
	}
	made.Checks, err = jsonio.MarshalIndent(checks, " ")
	return made, err
}

// applicable undoes what keeps git apply from reading a pasted or PowerShell-saved diff.
func applicable(diff []byte) []byte {
	if !bytes.Equal(textfile.Unmarked(diff), diff) {
		diff = []byte(textfile.Read(diff))
	}
	if !bytes.HasSuffix(diff, []byte("\n")) {
		return append(slices.Clip(diff), '\n')
	}
	return diff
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

// uncommitted returns the tree's edits as a diff, new files that git does not ignore included.
func (v *Survey) uncommitted(t *tree, given []string) ([]byte, error) {
	repo, err := t.repo()
	if err != nil {
		return nil, fmt.Errorf("%w; use --from-diff with the output of `diff -u OLD NEW`", err)
	}
	paths := make([]string, len(given))
	for i, name := range given {
		if paths[i], err = t.relative(v.ws.WorkDir, name); err != nil {
			return nil, err
		}
	}
	edits, err := v.editsIn(t, repo, paths...)
	if err != nil {
		return nil, err
	}
	for _, name := range paths {
		if !slices.ContainsFunc(edits, func(e git.Edit) bool { return name == "." || strings.HasPrefix(e.File+"/", name+"/") }) {
			return nil, fmt.Errorf("%s has no uncommitted edits in %s; check the path, and that git does not ignore it", name, t.dir)
		}
	}
	var tracked []string
	var diff []byte
	for _, edit := range edits {
		if edit.Change != git.Untracked {
			tracked = append(tracked, edit.File)
			continue
		}
		if data, err := t.ReadFile(strings.TrimSuffix(edit.File, "/")); (err != nil || bytes.IndexByte(data, 0) >= 0) && !slices.Contains(paths, edit.File) {
			v.ws.Warnf("%s is untracked and not a text file, so it is no part of the patch", edit.File)
			continue
		}
		if len(paths) == 0 {
			v.ws.Warnf("%s is untracked, and is taken as a part of the patch; name paths after --from-git to choose", edit.File)
		}
		added, err := repo.DiffUntracked(t.ctx, edit.File)
		if err != nil {
			return nil, err
		}
		diff = append(diff, added...)
	}
	if tracked != nil {
		changed, err := repo.Diff(t.ctx, tracked...)
		if err != nil {
			return nil, err
		}
		diff = append(changed, diff...)
	}
	if len(diff) == 0 {
		return nil, fmt.Errorf("%s has no uncommitted edits; for a committed change, pipe `git show COMMIT` into --from-diff -", t.dir)
	}
	return diff, nil
}

// relative reads a path as one in the tree, unless it leads there from the working directory.
func (t *tree) relative(workDir, name string) (string, error) {
	whole := filepath.Join(safefile.Real(workspace.Expand(filepath.Dir(name), workDir)), filepath.Base(name))
	rel, below := safefile.Below(t.real, whole)
	if below && (safefile.Exists(whole) || !safefile.Exists(t.path(name))) {
		name = rel
	}
	if filepath.Clean(name) == "." {
		return ".", nil
	}
	return patch.CleanPath(name)
}
