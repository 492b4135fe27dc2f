package agent

import (
	_ "embed" // the plugin
	"encoding/json"
	"path/filepath"
	"strings"

	"fieldnotes/internal/agent/setup"
)

// opencodePlugin words opencode's events as the other agents do, since opencode has no hooks that run a command.
//
//go:embed opencode.js
var opencodePlugin string

var opencode = descriptor{
	name: "opencode", shell: opencodeShell, writers: opencodeWriters,
	hooks: []hook{
		{name: "chat.start", moment: ChatStart},
		{name: "chat.message", moment: Prompt},
		{name: "tool.execute.before", moment: BeforeTool},
		{name: "tool.execute.after", moment: AfterTool},
		{name: "session.idle", moment: Stop},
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

func (p *opencodePayload) complete(event *Event) {
	event.NoContext = event.Moment == BeforeTool
	var response struct {
		Output string
		Exit   *int
	}
	if command := event.finished(); command != nil && json.Unmarshal(p.Response, &response) == nil {
		opencodeOutcome(response.Output, response.Exit, command)
	}
}

// opencodeOutcome has no status for a command that timed out or was stopped.
func opencodeOutcome(output string, exit *int, command *Command) {
	if command.Exit, command.Unfinished = exit, exit == nil; strings.TrimSpace(output) != "(no output)" {
		command.Output = output
	}
}
