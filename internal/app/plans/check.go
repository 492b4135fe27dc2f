package plans

import (
	"context"
	"fmt"
	"io"
	"strings"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// keptOutput is how many bytes from the end of a check's output the plan keeps.
const keptOutput = 2000

// maskedOutput is how much of that end is masked first: enough to hold the longest key whole.
const maskedOutput = 32 * keptOutput

// Checked is the result of a box's check.
type Checked struct {
	State
	ID     string      `json:"id"`
	Exit   int         `json:"check_exit"`
	Output string      `json:"check_output"`
	Status plan.Status `json:"status,omitempty"`
	// NotCounted says why the run proves nothing, if it does not.
	NotCounted string `json:"not_counted,omitempty"`
	// Command is the check that ran, and Root the folder that it ran in.
	Command string `json:"-"`
	Root    string `json:"-"`
}

// Check runs a box's check in the root and records the result. It is the only operation that runs
// stored text, so only the command line may offer it. If a signal stops the check, nothing is
// recorded and the error is a shell.Interrupted.
func Check(ctx context.Context, ws *workspace.Workspace, id string, stdout, stderr io.Writer) (Checked, error) {
	if err := ws.Writable(); err != nil {
		return Checked{}, err
	}
	pl, err := find(ctx, ws)
	if err != nil {
		return Checked{}, err
	}
	attempt, err := pl.Begin(id, pl.tree)
	if err != nil {
		return Checked{}, err
	}
	if pl.snapshot == nil {
		return Checked{}, pl.rootGone()
	}
	ws.Warnf("running in %s: %s", pl.Root, attempt.Check)
	output := plain.EndsBuffer{Tail: maskedOutput}
	exit, err := shell.Run(attempt.Check, pl.Root, io.MultiWriter(&output, stdout), io.MultiWriter(&output, stderr))
	if err != nil {
		return Checked{}, err
	}
	checked := Checked{
		ID: id, Command: attempt.Check, Root: pl.Root, Exit: exit, Output: strings.TrimSpace(maskedEnd(ws.SecretsAt(pl.Root), output.String())),
	}
	result := report{Plan: pl.ID, Attempts: []plan.Attempt{attempt}, Exit: &exit, Output: checked.Output}
	var submitted string
	switch {
	case !pl.isRoot(pl.Root):
		err = pl.rootGone()
	case !pl.exists():
		err = pl.absent()
	default:
		submitted, err = pl.submit(ctx, result)
	}
	if err != nil {
		return Checked{}, fmt.Errorf(unsavedResult+"%d, but that was not saved: %w", id, pl.ID, exit, err)
	}
	if pl, err = pl.open(ctx); err != nil {
		return Checked{}, err
	}
	for _, refused := range pl.refusals[submitted] {
		checked.NotCounted = refused.why
	}
	pl = pl.savedIfPossible(ctx)
	if b := pl.Box(id); b != nil {
		checked.Status = b.Status
	}
	checked.State = pl.state()
	return checked, nil
}

// unsavedResult, and then the exit status, is how Check begins to say that it could not save.
const unsavedResult = "the check of box %s in plan %s ended with exit "

// Unsaved reads, from all that `canvas check` printed, a result that it could not save. An agent's
// sandbox may keep it from a store outside the project, where the agent's hook can still write.
func (f *Followed) Unsaved(box, printed string) (output string, exit int, found bool) {
	lead := fmt.Sprintf(unsavedResult, box, f.ID)
	at := strings.LastIndex(printed, lead)
	if at < 0 {
		return "", 0, false
	}
	_, err := fmt.Sscanf(printed[at+len(lead):], "%d,", &exit)
	return printed[:strings.LastIndexByte(printed[:at], '\n')+1], exit, err == nil
}

// maskedEnd returns what a plan keeps of an output, whose start may have been dropped already.
func maskedEnd(known secret.Known, output string) string {
	if len(output) < maskedOutput {
		return lastOf(known.Mask(output), keptOutput)
	}
	return lastOf(known.MaskTail(output[len(output)-maskedOutput:]), keptOutput)
}

// lastOf returns the whole characters in the last size bytes of text.
func lastOf(text string, size int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-size):], "")
}
