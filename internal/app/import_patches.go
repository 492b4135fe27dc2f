package app

import (
	"cmp"
	"context"
	"path"
	"strings"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/workspace"
)

// PatchImport asks for the patches of a folder, a quilt series or a mailbox to be registered.
type PatchImport struct {
	From, Tree, PatchKind string
	patches.Leave
}

// ImportedPatch says what became of one patch: it was imported, known already, or refused.
type ImportedPatch struct {
	Source string `json:"source"`
	Result string `json:"result"`
	ID     string `json:"id,omitempty"`
	Why    string `json:"why,omitempty"`
}

// ImportedPatches is the result of an import, with the verdict on all live patches after it.
type ImportedPatches struct {
	Patches  []ImportedPatch `json:"patches"`
	Imported int             `json:"imported"`
	Known    int             `json:"known"`
	Refused  int             `json:"refused"`
	Verdict  string          `json:"verdict"`
}

// ImportPatches registers each patch that the store does not have yet. One that is refused does not
// stop the others.
func ImportPatches(ctx context.Context, ws *workspace.Workspace, request PatchImport) (ImportedPatches, error) {
	var done ImportedPatches
	kind, err := note.OneOf("patch kind", cmp.Or(request.PatchKind, defaultPatchKind), note.PatchKinds)
	if err = cmp.Or(err, ws.Writable()); err != nil {
		return done, err
	}
	request.Tree = ws.TreeName(request.Tree)
	candidates, err := patches.NewSurvey(ctx, ws).Candidates(request.Tree, request.From, request.Leave)
	if err != nil {
		return done, err
	}
	defer func() {
		if done.Imported > 0 {
			_, wait := notes.RefreshCatalogue(ctx, ws)
			wait()
		}
	}()
	var ids []string
	for _, c := range candidates {
		draft := notes.Draft{Input: notes.Input{Type: note.TypePatch}, AllowSecret: request.AllowSecret}
		if c.Err == nil && c.Known == "" {
			c.Header.Title = cmp.Or(c.Header.Title,
				strings.TrimSuffix(strings.TrimSuffix(path.Base(c.Name), ".patch"), ".diff"))
			c.Err = describePatch(&draft, PatchInput{PatchKind: kind, Tree: request.Tree}, c.Registration)
			c.Err = cmp.Or(c.Err, draft.Set([2]string{"patch_source", c.Source}), draft.Check(ws))
		}
		result := ImportedPatch{Source: c.Name, Result: "known", ID: c.Known}
		switch {
		case c.Err != nil:
			result.Result, result.Why = "refused", c.Err.Error()
			done.Refused++
		case c.Known != "":
			done.Known++
		default:
			created, err := notes.Create(ctx, ws, draft)
			if err != nil {
				return done, err
			}
			result.Result, result.ID = "imported", created.ID
			done.Imported, ids = done.Imported+1, append(ids, created.ID)
		}
		done.Patches = append(done.Patches, result)
	}
	survey := patches.NewSurvey(ctx, ws)
	if done.Imported > 0 {
		survey = patches.NewSurvey(ctx, ws.RememberTree(ctx))
		survey.Registered(request.Leave, ids...)
	}
	report, err := survey.Verdicts()
	done.Verdict = report.Verdict
	return done, err
}
