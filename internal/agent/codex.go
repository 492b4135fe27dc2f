package agent

import (
	"encoding/json"
	"path/filepath"

	"fieldnotes/internal/agent/setup"
)

var codex = descriptor{
	name: "codex", shell: "Bash", writers: []string{"apply_patch"},
	hooks: []hook{
		{name: "SessionStart", moment: ChatStart},
		{name: "UserPromptSubmit", moment: Prompt},
		{name: "PreToolUse", moment: BeforeTool},
		{name: "PostToolUse", moment: AfterTool},
		{name: "Stop", moment: Stop},
	},
	payload: func() payload { return new(codexPayload) },
	reply:   claudeReply, transcripts: &codexTranscripts,
	settings: func(place setup.Place) setup.Layout {
		dir := place.Folder(".codex", "CODEX_HOME")
		const next = "Restart Codex, trust the project, and approve each hook in /hooks: until then Codex skips them."
		return setup.Layout{
			Hooks: filepath.Join(dir, "hooks.json"), Server: filepath.Join(dir, "config.toml"),
			Skills: filepath.Join(place.Base, ".agents"), Next: []string{next},
		}
	},
}

type codexPayload struct{ commonKeys }

// complete never has an exit status: Codex sends a command's output and nothing else.
func (p *codexPayload) complete(event *Event) {
	event.NoContext = event.Moment == BeforeTool
	if command := event.finished(); command != nil {
		_ = json.Unmarshal(p.Response, &command.Output) // anything else is no output
	}
}
