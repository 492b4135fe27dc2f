package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonedit"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

// treeFile holds the remembered trees that lie outside the project, and so mean nothing on another
// machine. It is written as settings are, and every other setting outranks it.
const treeFile = records.LocalFolder + "/tree.json"

// mainTree is the name of the tree that core_root sets.
const mainTree = ""

// unsavedTrees is what the store's settings do not say yet of its trees.
type unsavedTrees struct {
	// local holds, by name, the trees of treeFile that are in force.
	local map[string]string
	// name is that of the tree that --core-root gives, and isNew says that the store does not know it.
	name  string
	isNew bool
	// main is the main tree without that flag.
	main string
}

// settleTree adds the remembered trees to configured, which is all the settings but the flags.
func (ws *Workspace) settleTree(opts Options, configured *Settings) error {
	for _, flag := range [][2]string{{"--config", opts.Config}, {"--core-root", opts.CoreRoot}} {
		if flag[1] != "" {
			ws.TreeFlags = append(ws.TreeFlags, flag[0], Expand(flag[1], ""))
		}
	}
	remembered, err := ws.readSettings(ws.Path(treeFile), false)
	if err != nil {
		return err
	}
	flagged := Expand(opts.CoreRoot, "")
	hasMain := configured.CoreRoot != "" || remembered.CoreRoot != ""
	ws.trees.local = map[string]string{}
	for name, dir := range remembered.treesByName() {
		if configured.treesByName()[name] != "" {
			continue
		}
		if err := ws.Admit(ws.Path(treeFile), dir); err != nil && dir != flagged {
			ws.Warnf("%v", err)
			continue
		}
		ws.trees.local[name] = dir
		configured.setTree(name, dir)
	}
	ws.moveTrees(configured)
	if flagged != "" {
		ws.nameTree(flagged, configured, hasMain)
	}
	return nil
}

// treesByName returns all the trees, the main one too.
func (s Settings) treesByName() map[string]string {
	all := map[string]string{}
	maps.Copy(all, s.Trees)
	if s.CoreRoot != "" {
		all[mainTree] = s.CoreRoot
	}
	return all
}

func (s *Settings) setTree(name, dir string) {
	if name == mainTree {
		s.CoreRoot = dir
	} else {
		s.Trees[name] = dir
	}
}

// nameTree finds the name under which a patch in dir will still be found without the flag.
func (ws *Workspace) nameTree(dir string, configured *Settings, hasMain bool) {
	ws.trees.main = configured.CoreRoot
	known := configured.treesByName()
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if safefile.Real(known[name]) == safefile.Real(dir) {
			ws.trees.name = name
			if name != mainTree {
				configured.Trees[name] = dir // as the flag spells it, so that the two are one tree
			}
			return
		}
	}
	ws.trees.isNew = !hasMain || safefile.IsDir(dir)
	if !hasMain || !ws.trees.isNew {
		return
	}
	base := cmp.Or(strings.TrimSpace(filepath.Base(dir)), "tree")
	ws.trees.name = base
	for n := 2; known[ws.trees.name] != ""; n++ {
		ws.trees.name = fmt.Sprintf("%s-%d", base, n)
	}
	configured.Trees[ws.trees.name] = dir
}

// TreeName returns the name that a new patch must give its tree: the one that the user gave, or
// else that of --core-root's tree. The main tree's is empty.
func (ws *Workspace) TreeName(given string) string { return cmp.Or(given, ws.trees.name) }

// RememberTree keeps --core-root for later commands, and says so. It returns the workspace with the
// trees that those will have.
func (ws *Workspace) RememberTree(ctx context.Context) *Workspace {
	ws.ShareTrees(ctx)
	if ws.trees.isNew {
		if err := ws.saveTree(ctx, ws.trees.name, ws.Settings.CoreRoot); err != nil {
			ws.Warnf("the tree was not remembered, so pass --core-root again: %v", err)
		}
	}
	if ws.trees.name == mainTree {
		return ws
	}
	later := *ws
	later.Settings.CoreRoot = ws.trees.main
	return &later
}

// ShareTrees moves the remembered trees that lie in the project to the settings that a clone has too.
func (ws *Workspace) ShareTrees(ctx context.Context) {
	for _, name := range slices.Sorted(maps.Keys(ws.trees.local)) {
		dir := ws.trees.local[name]
		if ws.pathFromStore(dir) == "" {
			continue
		}
		if err := ws.saveTree(ctx, name, dir); err != nil {
			ws.Warnf("the tree %s is still known only on this machine: %v", dir, err)
		}
	}
}

// pathFromStore returns the relative path of a folder in the project, and "" for any other.
func (ws *Workspace) pathFromStore(dir string) string {
	dir = safefile.Real(dir)
	if w := ws.worktree; w.top != "" && safefile.Within(w.top, dir) {
		rel, _ := safefile.Below(w.top, dir)
		dir = filepath.Join(w.main, rel)
	}
	rel, below := safefile.Below(ws.project(), dir)
	if !below || !ws.InProject() {
		return ""
	}
	return path.Join("..", rel)
}

// saveTree writes a tree into the file that suits it. It adds before it removes.
func (ws *Workspace) saveTree(ctx context.Context, name, dir string) error {
	file, written := settingsFile, ws.pathFromStore(dir)
	if written == "" {
		file, written = treeFile, dir
	}
	err := ws.Write(ctx, func(files *exporter.Files) error {
		err := files.Update(file, func(old []byte) ([]byte, error) { return withTree(old, name, written) })
		if err != nil || file == treeFile || ws.trees.local[name] == "" {
			return err
		}
		if len(ws.trees.local) == 1 {
			return files.Remove(treeFile)
		}
		return files.Update(treeFile, func(old []byte) ([]byte, error) { return withTree(old, name, "") })
	})
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", ws.Path(file), err)
	case name == mainTree:
		ws.Warnf("%s is remembered as this store's tree, in %s", dir, ws.Path(file))
	default:
		ws.Warnf("%s is remembered as the tree %q, in %s; --tree picks it", dir, name, ws.Path(file))
	}
	return nil
}

// withTree returns a settings file with one tree set, and all else as the user wrote it.
func withTree(file []byte, name, dir string) ([]byte, error) {
	text := strings.TrimPrefix(string(file), textfile.Mark)
	root, err := jsonio.ParseCommented(text)
	if err != nil {
		return nil, err
	}
	section := "field-notes"
	if jsonedit.Member(root, "field_notes") != nil { // of the two spellings, this one is read last
		section = "field_notes"
	}
	keys := []string{section, "trees", name}
	if name == mainTree {
		keys = []string{section, "core_root"}
	}
	changed, err := jsonedit.Set(text, keys, dir)
	return []byte(string(file[:len(file)-len(text)]) + changed), err
}
