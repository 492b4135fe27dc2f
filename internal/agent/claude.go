package hook

import (
	"encoding/json"
	"strconv"
	"strings"

	"fieldnotes/internal/app"
)

// claudeMoment also serves Codex, which has taken over Claude's names.
func claudeMoment(name string) app.Moment {
	return map[string]app.Moment{
		"SessionStart": app.ChatStart, "UserPromptSubmit": app.Prompt, "PreToolUse": app.BeforeTool,
		"PostToolUse": app.AfterTool, "PostToolUseFailure": app.AfterTool, "Stop": app.Stop,
	}[name]
}

func claudeEvent(p payload) (app.Event, error) {
	event := app.Event{Moment: claudeMoment(p.Name), Subagent: p.Subagent}
	err := p.describe(&event, "Bash", "Write", "Edit", "MultiEdit", "NotebookEdit")
	if command := finished(event); command != nil && p.Name == "PostToolUseFailure" {
		claudeFailure(p, command)
	} else if command != nil {
		claudeSuccess(p, command)
	}
	return event, err
}

// claudeFailure finds the status in the first line. There is none if the shell never started.
func claudeFailure(p payload, command *app.Command) {
	command.Output, command.Unfinished = p.Error, p.Interrupted
	first, rest, _ := strings.Cut(p.Error, "\n")
	number, found := strings.CutPrefix(strings.TrimSpace(first), "Exit code ")
	if exit, err := strconv.Atoi(number); found && err == nil && exit != 0 && !p.Interrupted {
		command.Exit, command.Output = &exit, rest
	}
}

// claudeSuccess takes care, because Claude also calls a success what is still running, and
// exit 1 of grep, diff or test.
func claudeSuccess(p payload, command *app.Command) {
	var response struct {
		Stdout, Stderr           *string
		Interrupted              bool
		BackgroundTaskID         string
		TimedOutAfterMs          float64
		ReturnCodeInterpretation string
	}
	if json.Unmarshal(p.Response, &response) != nil || (response.Stdout == nil && response.Stderr == nil) {
		return
	}
	command.Unfinished = response.Interrupted || response.BackgroundTaskID != "" || response.TimedOutAfterMs > 0
	if command.Unfinished || response.ReturnCodeInterpretation != "" {
		return
	}
	command.Exit = new(0)
	for _, stream := range []*string{response.Stdout, response.Stderr} {
		if stream != nil {
			command.Output += *stream + "\n"
		}
	}
}

func claudeReply(p payload, event app.Event, reaction app.Reaction) reply {
	switch {
	case event.Moment == app.Stop:
		return reply{Decision: "block", Reason: reaction.Objection}
	case reaction.Objection != "":
		return reply{Specific: specific{Event: p.Name, Decision: "deny", Reason: reaction.Objection}}
	}
	return reply{Specific: specific{Event: p.Name, Context: paragraphs(reaction)}}
}
