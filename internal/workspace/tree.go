package workspace

import (
	"context"
	"path/filepath"

	"fieldnotes/exporter"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

// treeFile holds the tree that was given by a flag when the store named none. It is written as
// settings are, and every other setting outranks it.
const treeFile = records.LocalFolder + "/tree.json"

// settleTree falls back on the remembered tree. Configured is all the settings but the flags.
func (ws *Workspace) settleTree(opts Options, configured *Settings) error {
	for _, flag := range [][2]string{{"--config", opts.Config}, {"--core-root", opts.CoreRoot}} {
		if flag[1] != "" {
			ws.TreeFlags = append(ws.TreeFlags, flag[0], Expand(flag[1], ""))
		}
	}
	if configured.TreeDirs() != nil {
		return nil
	}
	remembered, err := ws.readSettings(ws.Path(treeFile), false)
	if opts.CoreRoot != "" {
		ws.mayRememberTree = remembered.CoreRoot == ""
		return err
	}
	ws.confine(&remembered)
	configured.CoreRoot = remembered.CoreRoot
	return err
}

// RememberTree keeps --core-root for later commands, if the store names no tree, and says so.
func (ws *Workspace) RememberTree(ctx context.Context) {
	if !ws.mayRememberTree {
		return
	}
	dir := ws.Settings.CoreRoot
	if rel, below := safefile.Below(filepath.Dir(ws.Dir), dir); below && ws.InProject() {
		dir = "../../" + rel // so that the project can be moved
	}
	data := []byte(`{"field-notes": {"core_root": ` + jsonio.Quote(dir) + "}}\n")
	err := ws.Write(ctx, func(files *exporter.Files) error {
		return files.Update(treeFile, func([]byte) ([]byte, error) { return data, nil })
	})
	if err != nil {
		ws.Warnf("the tree was not remembered, so pass --core-root again: %v", err)
		return
	}
	ws.Warnf("%s is remembered as this store's tree, in %s", ws.Settings.CoreRoot, ws.Path(treeFile))
}
