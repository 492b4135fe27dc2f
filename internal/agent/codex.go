package agent

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/sys/safefile"
)

var codex = Dialect{
	name: "codex", shells: []string{"Bash"}, writers: []string{"apply_patch"},
	hooks: []hook{
		{name: "SessionStart", moment: chat.ChatStart},
		{name: "UserPromptSubmit", moment: chat.Prompt},
		{name: "PreToolUse", moment: chat.BeforeTool},
		{name: "PostToolUse", moment: chat.AfterTool},
		{name: "Stop", moment: chat.Stop},
	},
	payload: func() payload { return new(codexPayload) },
	reply:   claudeReply, transcripts: &codexTranscripts,
	settings: func(place setup.Place) setup.Layout {
		dir := place.Folder(".codex", "CODEX_HOME")
		const next = "Restart Codex, trust the project, and approve each hook in /hooks: until then Codex skips them."
		return setup.Layout{
			Hooks: filepath.Join(dir, "hooks.json"), Server: filepath.Join(dir, "config.toml"),
			Skills: filepath.Join(place.Base, ".agents"), OnWindows: setup.PowerShell, Next: []string{next},
		}
	},
}

type codexPayload struct {
	commonKeys
	Transcript string `json:"transcript_path"`
}

// complete reads a command's outcome from the transcript: the event has no exit status, and of a
// slow command's output only the last piece.
func (p *codexPayload) complete(event *chat.Event) {
	event.NoContext = event.Moment == chat.BeforeTool
	if event.Command != nil { // the event's folder is then the command's own, while the hook starts in the project
		project, _ := os.Getwd()
		keepTo(event, project)
	}
	command := event.Finished()
	if command == nil {
		return
	}
	_ = json.Unmarshal(p.Response, &command.Output) // anything else is no output
	if ran := awaitCodexCommand(p.Transcript, p.Call); ran != nil {
		_ = json.Unmarshal(ran.Output, &command.Output) // without it, the event's has to do

		// A negative status is that of a command which Codex stopped.
		command.Unfinished = *ran.Exit < 0
		if !command.Unfinished {
			command.Exit = ran.Exit
		}
	}
}

// awaitCodexCommand gives Codex a tenth of the hook's time to record a command, which it does beside the hook.
func awaitCodexCommand(transcript, call string) *codexItem {
	if call == "" {
		return nil
	}
	file, _, err := safefile.Open(transcript)
	if err != nil {
		return nil
	}
	defer file.Close()
	limit, _ := TimeLimit()
	for end := time.Now().Add(limit / 10); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		for _, size := range []int64{64 << 10, 8 << 20} { // Codex keeps up to a megabyte of output
			if item := codexCommandIn(tailOf(file, size), call); item != nil {
				return item
			}
		}
	}
	return nil
}

func codexCommandIn(records []byte, call string) *codexItem {
	for line := range bytes.Lines(records) {
		var record struct{ Payload struct{ Item codexItem } }
		if !bytes.Contains(line, []byte(call)) || json.Unmarshal(line, &record) != nil {
			continue
		}
		if item := record.Payload.Item; item.Type == "CommandExecution" && item.ID == call && item.Exit != nil {
			return &item
		}
	}
	return nil
}
