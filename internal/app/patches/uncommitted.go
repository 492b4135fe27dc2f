package patches

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// uncommitted returns as a diff the tree's edits that no live patch has, new files that git does
// not ignore included.
func (v *Survey) uncommitted(t *tree, paths []string) ([]byte, error) {
	repo, err := t.repo()
	if err != nil {
		return nil, fmt.Errorf("%w; "+
			"name the unpatched release with --clean, or use --from-edits or --from-diff", err)
	}
	edits, err := v.editsIn(t, repo, paths...)
	if err != nil {
		return nil, err
	}
	for _, name := range paths {
		if !slices.ContainsFunc(edits, func(e git.Edit) bool { return isBelow(e.File, name) }) {
			return nil, fmt.Errorf("%s has no uncommitted edits in %s; check the path. If git ignores it, "+
				"name its unpatched release with --clean, or run `fieldnotes patch start %[1]s` before you edit, and use --from-edits", name, t.dir)
		}
	}
	hasPatch := map[string]bool{}
	for _, r := range v.patchesIn(t) {
		for _, name := range r.files(t) {
			hasPatch[name] = true
		}
	}
	var tracked []git.Edit
	var patched baseline
	var diff []byte
	for _, edit := range edits {
		if patch.IsByproduct(edit.File) {
			continue
		}
		if hasPatch[edit.File] {
			if err := patched.addCommitted(t, repo, edit.File); err != nil {
				return nil, err
			}
			continue
		}
		if edit.Change != git.Untracked {
			tracked = append(tracked, edit)
			continue
		}
		data, err := t.ReadFile(strings.TrimSuffix(edit.File, "/"))
		if (err != nil || bytes.IndexByte(data, 0) >= 0) && !slices.Contains(paths, edit.File) {
			v.ws.Warnf("%s is untracked and not a text file, so it is no part of the patch", edit.File)
			continue
		}
		if len(paths) == 0 {
			v.ws.Warnf("%s is untracked, and is taken as a part of the patch; name paths after --from-git to choose",
				edit.File)
		}
		added, err := repo.DiffUntracked(t.ctx, edit.File)
		if err != nil {
			return nil, err
		}
		diff = append(diff, added...)
	}
	changed, err := t.diffOf(repo, tracked)
	if err != nil {
		return nil, err
	}
	further, err := v.newEdits(t, patched, "", paths)
	if err != nil {
		return nil, err
	}
	diff = slices.Concat(changed, further, diff)
	if len(diff) == 0 && patched.files != nil {
		return nil, fmt.Errorf("live patches already hold every edit in %s; `fieldnotes patch refresh ID` renews one",
			listOf(patched.names()))
	}
	if len(diff) == 0 {
		return nil, fmt.Errorf("%s has no uncommitted edits; "+
			"for a committed change, pipe `git show COMMIT` into --from-diff -", t.dir)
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

func (t *tree) relativeAll(workDir string, given []string) (paths []string, err error) {
	for _, name := range given {
		path, err := t.relative(workDir, name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
