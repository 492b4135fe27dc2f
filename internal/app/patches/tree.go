package patches

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
)

// tree is a configured code tree, as it is on disk.
type tree struct {
	*patch.Tree
	ctx context.Context
	dir string
	// real is dir with its symbolic links followed.
	real string
	// missing is set if there is no such folder.
	missing error
	repo    func() (*git.Repo, error)
	// installations holds the npm packages of each project that has been asked for.
	installations map[string][]installed
}

var errLeavesTree = errors.New("a symbolic link leads out of the tree")

func newTree(ctx context.Context, dir string) *tree {
	t := &tree{ctx: ctx, dir: dir, real: safefile.Real(dir), installations: map[string][]installed{}}
	t.Tree, t.repo = patch.NewTree(t), sync.OnceValues(func() (*git.Repo, error) { return git.Open(ctx, dir) })
	if !safefile.IsDir(dir) {
		t.missing = fault.NotFound("the tree %s is not there, or is not a folder; mount it, or correct --core-root or the core_root and trees settings", dir)
	}
	return t
}

func (v *Survey) open(dir string) *tree {
	if v.trees[dir] == nil {
		v.trees[dir] = newTree(v.ctx, dir)
	}
	return v.trees[dir]
}

// treeNamed returns the tree of a note's "tree" key. It fails only if none is configured.
func (v *Survey) treeNamed(name string) (*tree, error) {
	settings := v.ws.Settings
	switch {
	case settings.Trees[name] != "":
		return v.open(settings.Trees[name]), nil
	case name != "":
		return nil, fmt.Errorf(`no tree is called %q; add "field-notes": {"trees": {%[1]q: "DIR"}} to %s`, name, v.settingsFile())
	case settings.CoreRoot == "":
		return nil, fmt.Errorf(`no tree is configured; pass --core-root DIR, or put {"field-notes": {"core_root": "DIR"}} in %s`, v.settingsFile())
	}
	return v.open(settings.CoreRoot), nil
}

// isIn reports whether t is a patch's tree, by whatever name.
func (v *Survey) isIn(r record, t *tree) bool {
	own, _ := v.treeNamed(r.tree) // a tree that is not configured is not t
	return own == t
}

// usableTree is treeNamed for a tree that must be there.
func (v *Survey) usableTree(name string) (*tree, error) {
	t, err := v.treeNamed(name)
	if err != nil {
		return nil, err
	}
	return t, t.missing
}

func (v *Survey) settingsFile() string { return filepath.Join(v.ws.Dir, "config.jsonc") }

// configured returns every tree of the settings once, the main one first.
func (v *Survey) configured() []*tree {
	var trees []*tree
	for _, dir := range v.ws.Settings.TreeDirs() {
		trees = append(trees, v.open(dir))
	}
	return trees
}

// ReadFile never follows a link out of the tree.
func (t *tree) ReadFile(name string) ([]byte, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return nil, errors.New("not a path within the tree")
	}
	path := t.path(name)
	resolved := safefile.Real(path)
	if _, below := safefile.Below(t.real, resolved); !below {
		return nil, errLeavesTree
	}
	data, err := safefile.Read(resolved)
	switch {
	case errors.Is(err, safefile.ErrTooLarge):
		return nil, errors.New("larger than the 16 MiB file limit")
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
		return data, fault.Cause(err)
	}
	for !safefile.Exists(path) && path != t.real {
		path = filepath.Dir(path)
	}
	if _, err := safefile.Stat(path); err != nil {
		return nil, errors.New("a symbolic link leads nowhere")
	}
	return nil, fs.ErrNotExist
}

// Executable goes by the owner's bit, as git does.
func (t *tree) Executable(name string) (bool, error) {
	if runtime.GOOS == "windows" {
		return false, fmt.Errorf(`checking "executable" on Windows is an %w; remove that key`, errors.ErrUnsupported)
	}
	info, err := safefile.Stat(t.path(name))
	return err == nil && info.Mode()&0o100 != 0, fault.Cause(err)
}

// Names lists a folder, unless a link leads out of the tree to it.
func (t *tree) Names(folder string) (names []string) {
	if t.resolved(folder) == "" {
		return nil
	}
	entries, _ := safefile.ReadDir(t.path(folder)) // what is no folder holds nothing
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Tag returns the nearest tag, if git tracks the tree.
func (t *tree) Tag() string {
	repo, err := t.repo()
	if err != nil {
		return ""
	}
	return repo.Tag(t.ctx, "HEAD")
}

// isEmpty is how a mount point looks while nothing is mounted.
func (t *tree) isEmpty() bool { return len(t.Names(".")) == 0 }

// TreeInfo says which tree was read, and where its version came from.
type TreeInfo struct {
	Path string `json:"path"`
	patch.Version
}

func describe(trees map[string]*patch.Tree) []TreeInfo {
	infos := []TreeInfo{}
	for _, dir := range slices.Sorted(maps.Keys(trees)) {
		infos = append(infos, TreeInfo{dir, trees[dir].Version()})
	}
	return infos
}
