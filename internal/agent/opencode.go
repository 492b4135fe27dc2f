package agent

import (
	_ "embed" // the plugin
	"encoding/json"
	"path/filepath"
	"strings"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
)

// opencodePlugin words opencode's events as the other agents do, since opencode has no hooks that run a command.
//
//go:embed opencode.js
var opencodePlugin string

var opencode = Dialect{
	name: "opencode", shells: opencodeShells, writers: opencodeWriters,
	hooks: []hook{
		{name: "chat.start", moment: chat.ChatStart},
		{name: "chat.message", moment: chat.Prompt},
		{name: "tool.execute.before", moment: chat.BeforeTool},
		{name: "tool.execute.after", moment: chat.AfterTool},
		{name: "session.idle", moment: chat.Stop},
	},
	payload: func() payload { return new(opencodePayload) },
	reply:   plainReply, transcripts: &opencodeTranscripts,
	settings: func(place setup.Place) setup.Layout {
		dir := filepath.Join(place.Base, ".opencode")
		if place.User {
			dir = filepath.Join(place.Folder(".config", "XDG_CONFIG_HOME"), "opencode")
		}
		return setup.Layout{
			Plugin: filepath.Join(dir, "plugins", "fieldnotes.js"), PluginSource: opencodePlugin, Skills: dir,
			Next: []string{"Restart opencode."},
		}
	},
}

type opencodePayload struct{ commonKeys }

func (p *opencodePayload) complete(event *chat.Event) {
	event.NoContext = event.Moment == chat.BeforeTool
	var response struct {
		Output string
		Exit   *int
	}
	if command := event.Finished(); command != nil && json.Unmarshal(p.Response, &response) == nil {
		opencodeOutcome(response.Output, response.Exit, command)
	}
}

// opencodeOutcome has no status for a command that timed out or was stopped.
func opencodeOutcome(output string, exit *int, command *chat.Command) {
	if before, notice, found := strings.Cut(output, "\n\n[showing lines "); found && !strings.Contains(notice, "\n") {
		output = before
	}
	command.Exit, command.Unfinished = exit, exit == nil
	if strings.TrimSpace(output) != "(no output)" {
		command.Output = output
	}
}
