package workspace

import (
	"context"
	"errors"
	"path/filepath"

	"fieldnotes/exporter"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/trust"
)

// Init creates the store in opts.Dir if need be, and records that this user trusts its project.
func Init(ctx context.Context, opts Options) (ws *Workspace, created bool, err error) {
	quiet := opts
	quiet.Warn, quiet.MoveIn = nil, nil
	// Nothing is trusted if the command would fail for another reason than the lack of trust.
	if _, err := Open(quiet); err != nil && !errors.As(err, new(trust.Refusal)) {
		return nil, false, err
	}
	dir := Expand(opts.Dir, "")
	var notTrusted error
	if filepath.Base(dir) == ProjectFolder && !opts.ReadOnly {
		notTrusted = trust.Grant(safefile.Real(filepath.Dir(dir)))
	}
	if ws, err = Open(opts); err != nil {
		return nil, false, errors.Join(err, notTrusted)
	}
	created = !safefile.Exists(ws.Path(records.NotesFolder))
	err = ws.Write(ctx, func(files *exporter.Files) error {
		if !created {
			return nil
		}
		if err := files.MakeDir(records.NotesFolder); err != nil {
			return err
		}
		return files.Catalogue()
	})
	if err == nil {
		ws.ShareTrees(ctx)
	}
	if err == nil && notTrusted != nil {
		ws.Warnf("the store still cannot reach outside the project: %v", notTrusted)
	}
	return ws, created, err
}
