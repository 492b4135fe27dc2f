package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/plans"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/shellwords"
)

// mostHolds is how often a stop is held. Some agents would go round for ever.
const mostHolds = 3

func (r reactor) startKey() string {
	return "started " + r.Subagent + " " + r.Call + " " + r.Command.Text
}

func (r reactor) workedOn(box string) string { return "worked on " + r.plan.ID + " " + box }

// noteStart keeps the state in which a check starts, so that a change while it runs voids it.
func (r reactor) noteStart() error {
	if r.Command == nil {
		return nil
	}
	start, err := r.starting()
	if err != nil || start.IsEmpty() {
		return err
	}
	data, err := json.Marshal(start)
	if err != nil {
		return err
	}
	// Without an id, two runs at once cannot be told apart, and the earlier start must hold.
	if r.Call != "" {
		r.memory.forget(r.startKey())
	}
	_, _ = r.memory.put(r.startKey(), data) // without it, the state after the command has to do
	return nil
}

// started returns what noteStart kept or, if it never ran, the state now.
func (r reactor) started() (start plans.Start, err error) {
	if json.Unmarshal(r.memory.take(r.startKey()), &start) == nil {
		return start, nil
	}
	return r.starting()
}

// starting also watches a lone `canvas check`, which an agent's sandbox may keep from saving its result.
func (r reactor) starting() (plans.Start, error) {
	if b := r.checkedAlone(); b != nil {
		return r.plan.Starting(r.ctx, b.Check, r.plan.Root)
	}
	return r.plan.Starting(r.ctx, r.Command.Text, r.Command.Dir)
}

// checkedAlone returns the box of a command that is nothing but `fieldnotes canvas check BOX`, or nil.
func (r reactor) checkedAlone() *plan.Box {
	if !strings.Contains(r.Command.Text, "canvas") {
		return nil
	}
	if calls := shellwords.Calls(r.Command.Text); len(calls) == 1 {
		return r.plan.Box(checkedBox(calls[0]))
	}
	return nil
}

// saveUnsaved makes the step of a `canvas check` count only if that could not save its result itself.
func (r reactor) saveUnsaved(b *plan.Box, step *plans.Step) (told []string) {
	output, exit, unsaved := r.plan.Unsaved(b.ID, step.Output)
	others := func(attempt plan.Attempt) bool { return !unsaved || attempt.Box != b.ID }
	step.Start = plans.Start{Attempts: slices.DeleteFunc(step.Attempts, others)}
	step.Output, step.Exit = output, &exit
	if len(step.Attempts) == 0 || r.ws.ReadOnly {
		return nil
	}
	const saved = "[fieldnotes] Plan: the hook has saved exit %d for box %s, so the error about saving does not matter."
	return []string{fmt.Sprintf(saved, exit, b.ID)}
}

// advance updates the plan, and returns what the agent should hear of it.
func (r reactor) advance() (told []string, err error) {
	if r.plan == nil {
		return nil, nil
	}
	step := plans.Step{TakeEdits: !r.NoContext && r.Subagent == "", Writes: r.Writes}
	if r.Command != nil {
		step.Exit, step.Output = r.Command.Exit, r.Command.Output
		if step.Start, err = r.started(); err != nil {
			return nil, err
		}
		if b := r.checkedAlone(); b != nil {
			told = r.saveUnsaved(b, &step)
		}
	}
	progress, err := r.plan.Advance(r.ctx, step)
	for _, box := range r.boxesWorkedOn(step, progress) {
		_, _ = r.memory.put(r.workedOn(box), nil) // a box that cannot be noted holds no stop
	}
	if len(progress.NotCounted) > 0 {
		advice := secret.Excerpt(strings.Join(progress.NotCounted, ". "), 1000)
		told = append(told, "[fieldnotes] Plan: "+shell.Runnable(advice)+".")
	}
	if len(progress.Edits) > 0 {
		told = append(told, "[fieldnotes] The operator edited the plan. In their words:\n- "+strings.Join(progress.Edits, "\n- "))
	}
	return told, err
}

// boxesWorkedOn returns the boxes that the event's tool wrote to or checked.
func (r reactor) boxesWorkedOn(step plans.Step, progress plans.Progress) []string {
	boxes := plan.IDs(r.plan.Where(func(b *plan.Box) bool {
		return slices.ContainsFunc(r.Writes, func(path string) bool { return r.plan.Owns(b, path) })
	}))
	if r.Command == nil {
		return boxes
	}
	for _, attempt := range step.Attempts {
		boxes = append(boxes, attempt.Box)
	}
	ranCheck := false
	for _, words := range shellwords.Calls(r.Command.Text) {
		if box := checkedBox(words); box != "" {
			boxes, ranCheck = append(boxes, box), true
		}
	}
	if failures.OnlyShows(r.Command.Text) && !ranCheck {
		return boxes // whatever has changed was somebody else's doing
	}
	return append(boxes, progress.Written...)
}

// stop returns why the agent should go on, or "".
func (r reactor) stop() (string, error) {
	if r.plan == nil {
		return "", nil
	}
	view, err := r.plan.Compared(r.ctx)
	if err != nil && !errors.Is(err, plans.ErrBehind) {
		return "", err
	}
	failed := view.Plan.Where(func(b *plan.Box) bool {
		return b.IsStep() && b.Status == plan.Failed && r.memory.knows(r.workedOn(b.ID))
	})
	for hold := 1; hold <= mostHolds; hold++ {
		fact := fmt.Sprint("held ", hold)
		if len(failed) == 0 {
			r.memory.forget(fact)
		} else if first, err := r.memory.put(fact, nil); err != nil {
			return "", err // a hold that is not counted might never end
		} else if first {
			return holdReason(failed, hold), nil
		}
	}
	return "", nil
}

func holdReason(failed []*plan.Box, hold int) string {
	const mostBoxes = 5
	var reason strings.Builder
	reason.WriteString("[fieldnotes] The plan has failed work of this chat:\n")
	for _, b := range failed[:min(len(failed), mostBoxes)] {
		fmt.Fprintf(&reason, "- box %s (%s)", b.ID, secret.Excerpt(b.Label, 100))
		if b.Check != "" {
			fmt.Fprintf(&reason, ", whose check is `%s`", secret.Excerpt(b.Check, 200))
		}
		reason.WriteString("\n")
	}
	fmt.Fprintf(&reason, "Mend it and run the check again, or tell the operator why it cannot pass. This is hold %d of at most %d.", hold, mostHolds)
	return reason.String()
}

// checkedBox returns the BOX of `fieldnotes canvas check BOX`, or "".
func checkedBox(words []string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "--json" || word == "--" })
	for i := 1; i+2 < len(words) && words[0] == "fieldnotes"; i++ {
		if (words[i] == "canvas" || words[i] == "plan-canvas") && words[i+1] == "check" {
			return boxAmong(words[i+2:])
		}
	}
	return ""
}

// boxAmong skips the --session with which canvas_next words a check.
func boxAmong(args []string) string {
	if len(args) > 2 && args[0] == "--session" {
		return args[2]
	}
	return args[0]
}
