package hook

import (
	"encoding/json"

	"fieldnotes/internal/app"
)

// codexEvent never has an exit status: Codex sends a command's output and nothing else.
func codexEvent(p payload) (app.Event, error) {
	event := app.Event{Moment: claudeMoment(p.Name)}
	event.Deaf = event.Moment == app.BeforeTool
	err := p.describe(&event, "Bash", "apply_patch")
	if command := finished(event); command != nil {
		_ = json.Unmarshal(p.Response, &command.Output) // anything else is no output
	}
	return event, err
}
