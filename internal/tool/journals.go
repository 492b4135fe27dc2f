package tool

import (
	"context"

	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/workspace"
)

func journalTools() group {
	const advice = "Log decisions that a later chat should know with journal_append."
	return group{"journal", advice, []Tool{
		define(Tool{
			Name:        "journal_append",
			Description: "Log a decision in the project's journal.",
		}, appendToJournal),
	}}
}

func appendToJournal(ctx context.Context, ws *workspace.Workspace, entry journal.Entry) (journals.Receipt, error) {
	j, err := journals.At(ws, "")
	if err != nil {
		return journals.Receipt{}, err
	}
	return j.Append(ctx, entry)
}
