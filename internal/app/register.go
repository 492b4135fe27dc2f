package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// PatchInput is what a caller says of a new patch, beside its note.
type PatchInput struct {
	PatchKind  string          `json:"patch_kind,omitempty" jsonschema:"for a patch: bugfix, customization or workaround"`
	PatchShort string          `json:"patch_short,omitempty"`
	Tree       string          `json:"tree,omitempty" jsonschema:"a configured tree's name"`
	Diff       string          `json:"diff,omitempty" jsonschema:"the patch, as a unified diff"`
	Checks     jsonio.Embedded `json:"checks,omitempty" jsonschema:"or by hand: {editions:[{targets:[{file,contains:[],not_contains:[]}]}]}"`
	// Origin is for a door that can name files and read the tree's uncommitted edits.
	Origin patches.Origin `json:"-"`
}

func (in PatchInput) origin() patches.Origin {
	origin := in.Origin
	origin.Tree = strings.TrimSpace(in.Tree)
	if in.Diff != "" {
		origin.Diff = &patches.Document{Name: "the diff", Data: []byte(in.Diff)}
	}
	if len(in.Checks) > 0 {
		origin.Checks = &patches.Document{Name: "checks", Data: in.Checks}
	}
	return origin
}

const defaultPatchKind = "bugfix"

// addPatch completes the draft of a patch, and refuses a patch's inputs on any other note.
func addPatch(ctx context.Context, ws *workspace.Workspace, draft *notes.Draft, in PatchInput) (err error) {
	origin := in.origin()
	origin.AllowSecret = draft.AllowSecret
	meantAsPatch := origin.Given() || in.PatchKind != "" || in.PatchShort != ""
	if draft.Type == "" && (origin.Diff != nil || origin.FromGit || origin.FromEdits) {
		in.PatchKind = cmp.Or(in.PatchKind, defaultPatchKind)
	}
	if meantAsPatch {
		draft.Type = cmp.Or(draft.Type, note.TypePatch)
	}
	if draft.Type, err = note.OneOf("type", cmp.Or(draft.Type, note.DefaultType), note.Types); err != nil {
		return err
	}
	switch {
	case draft.Type != note.TypePatch && meantAsPatch:
		return fmt.Errorf("only a patch has a patch kind, checks or a diff, and the type is %s; make the type patch", draft.Type)
	case draft.Type != note.TypePatch:
		return draft.Set([2]string{"tree", origin.Tree})
	case in.PatchKind == "":
		return errors.New("a patch needs its kind; set --patch-kind (patch_kind) to " + strings.Join(note.PatchKinds, ", "))
	}
	in.Tree = ws.TreeName(origin.Tree)
	var made patches.Registration
	if origin.Given() {
		if made, err = patches.NewSurvey(ctx, ws).Register(origin); err != nil {
			return err
		}
	}
	return describePatch(draft, in, made)
}

// describePatch adds a patch's files to its draft, and fills in what its diff says of it.
func describePatch(draft *notes.Draft, in PatchInput, made patches.Registration) error {
	for _, companion := range []notes.Companion{
		{Suffix: records.ChecksSuffix, Data: made.Checks},
		{Suffix: records.DiffSuffix, Data: made.Diff},
		{Suffix: records.BaseSuffix, Data: made.Base},
	} {
		if companion.Data != nil {
			draft.Companions = append(draft.Companions, companion)
		}
	}
	order := ""
	if made.Order > 0 {
		order = strconv.Itoa(made.Order)
	}
	header := made.Header
	lead, _, _ := strings.Cut(header.Description, "\n\n")
	draft.Title = cmp.Or(draft.Title, plain.Shorten(header.Title, note.MaxTitle))
	draft.Summary = cmp.Or(draft.Summary, plain.Shorten(plain.Fold(cmp.Or(lead, header.Title)), note.MaxSummary))
	draft.Body = cmp.Or(draft.Body, header.Description)
	if made.Diff != nil && (draft.Title == "" || draft.Summary == "") {
		return errors.New("the diff has no Description or Subject header, so the note needs a title and a summary; give both")
	}
	const longestShort = 60
	return draft.Set(
		[2]string{"patch_kind", in.PatchKind}, [2]string{"patch_short", cmp.Or(plain.Fold(in.PatchShort), plain.Shorten(plain.Fold(draft.Title), longestShort))},
		[2]string{"patch_order", order},
		[2]string{"tree", strings.TrimSpace(in.Tree)}, [2]string{"upstream", header.Upstream},
		[2]string{"upstream_none_reason", header.NotForwarded},
	)
}

// PatchState is a live patch's verdict as of now.
type PatchState struct {
	Status patch.Status `json:"status"`
	Reason patch.Reason `json:"reason,omitempty"`
}

// patchState returns nil unless the note at path is a live patch.
func patchState(survey *patches.Survey, path string) *PatchState {
	result, live := survey.VerdictOf(path)
	if !live {
		return nil
	}
	return &PatchState{result.Status, result.Reason}
}
