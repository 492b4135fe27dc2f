package hook

import (
	"encoding/json"

	"fieldnotes/internal/app"
)

// hermesEvent starts the chat at its first turn: Hermes takes context only before it calls its model.
func hermesEvent(p payload) (app.Event, error) {
	event := app.Event{Moment: map[string]app.Moment{
		"pre_llm_call": app.Prompt, "pre_tool_call": app.BeforeTool, "post_tool_call": app.AfterTool, "pre_verify": app.Stop,
	}[p.Name]}
	if event.Deaf = event.Moment != app.Prompt; !event.Deaf && p.Extra.FirstTurn {
		event.Moment = app.ChatStart
	}
	err := p.describe(&event, "terminal", "write_file", "patch")
	if command := finished(event); command != nil {
		hermesOutcome(p.Extra.Result, command)
	}
	return event, err
}

// hermesOutcome reads a result that is an object, that object as a string, or plain text.
func hermesOutcome(data []byte, command *app.Command) {
	if json.Unmarshal(data, &command.Output) == nil {
		data = []byte(command.Output)
	}
	var result struct {
		Output string `json:"output"`
		Exit   *int   `json:"exit_code"`
	}
	if json.Unmarshal(data, &result) != nil {
		return
	}
	// A negative code is Hermes's own, for a command that it did not run to its end.
	if command.Output = result.Output; result.Exit != nil && *result.Exit >= 0 {
		command.Exit = result.Exit
	}
}

func hermesReply(_ payload, _ app.Event, reaction app.Reaction) reply {
	if reaction.Objection != "" {
		return reply{Decision: "block", Reason: reaction.Objection}
	}
	return reply{Context: paragraphs(reaction)}
}
