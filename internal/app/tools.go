package app

import (
	"slices"

	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/op"
)

// Tools returns the operations that agents may call, through any door.
func Tools() []op.Op {
	return slices.Concat([]op.Op{
		op.Define(op.Info{
			Name: "fieldnote_search", ReadOnly: true,
			Description: "Search the operator's field notes before debugging. Pass the error or log as it is. confident means the first hit is very likely this very fault; otherwise the hits are only the nearest.",
		}, searchTool),
		op.Define(op.Info{
			Name:        "fieldnote_new",
			Description: "Record what was learnt once a fault is understood, quoting the exact error so that it is found next time. similar names close notes. Text that looks like a secret is refused.",
		}, newTool),
		op.Define(op.Info{
			Name: "fieldnote_get", ReadOnly: true,
			Description: "Read one note whole.",
		}, notes.GetTool),
		op.Define(op.Info{
			Name:        "fieldnote_update",
			Description: "Set fields of a note or append text to it. The rest of the file stays as it is.",
		}, notes.UpdateTool),
		op.Define(op.Info{
			Name: "fieldnote_check", ReadOnly: true,
			Description: "Say whether each local patch is still in its code tree: OK, MISSING, UPSTREAMED or UNKNOWN, with evidence. Run a suggested command only with the operator's yes.",
		}, patches.CheckTool),
		op.Define(op.Info{
			Name: "fieldnote_doctor", ReadOnly: true,
			Description: "Run after an update: one verdict over patches, unregistered edits, notes and index, with next steps.",
		}, doctorTool),
	}, plans.Tools(), reviews.Tools(), journals.Tools())
}
