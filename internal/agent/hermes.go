package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/sys/safefile"
)

var hermes = Dialect{
	name: "hermes", shells: []string{"terminal"}, writers: []string{"write_file", "patch"},
	hooks: []hook{
		{name: "pre_llm_call", moment: chat.Prompt},
		{name: "pre_tool_call", moment: chat.BeforeTool},
		{name: "post_tool_call", moment: chat.AfterTool},
		{name: "pre_verify", moment: chat.Stop},
	},
	payload: func() payload { return new(hermesPayload) },
	reply:   plainReply, userOnly: true, hidesVariables: true, shellKeepsFolder: true,
	settings: func(place setup.Place) setup.Layout {
		dir := hermesFolder(place)
		file := filepath.Join(dir, "config.yaml")
		return setup.Layout{Hooks: file, Server: file, Skills: dir, OnWindows: setup.NoShell, Next: []string{
			"Hermes has only user settings, so this holds in every project.",
			"It holds for the active profile. For another, run this again with HERMES_HOME set to its folder.",
			"Hermes hides FIELDNOTES_* variables from the tools, so run this again if you set or change one.",
			"Restart Hermes, and consent to each hook when it first runs.",
		}}
	},
}

type hermesPayload struct {
	commonKeys
	Extra struct {
		FirstTurn bool            `json:"is_first_turn"`
		Call      string          `json:"tool_call_id"`
		Status    string          `json:"status"`
		Result    json.RawMessage `json:"result"`
	} `json:"extra"`
}

// complete starts the chat at its first turn: Hermes takes context only before it calls its model.
func (p *hermesPayload) complete(event *chat.Event) {
	event.Call, event.NoContext = cmp.Or(p.Call, p.Extra.Call), event.Moment != chat.Prompt
	if event.Moment == chat.Prompt && p.Extra.FirstTurn {
		event.Moment = chat.ChatStart
	}
	// The status is "error" too for a command that ran and failed.
	switch status := cmp.Or(p.Extra.Status, "ok"); {
	case event.Moment != chat.AfterTool, status == "ok":
	case event.Command == nil:
		notMade(event)
	case status != "error":
		event.Command.Unfinished = true
		notMade(event)
	}
	if command := event.Finished(); command != nil {
		hermesOutcome(p.Extra.Result, command)
	}
}

// hermesOutcome reads a result that is an object, that object as a string, or plain text.
func hermesOutcome(data []byte, command *chat.Command) {
	if json.Unmarshal(data, &command.Output) == nil {
		data = []byte(command.Output)
	}
	var result struct {
		Output string `json:"output"`
		Exit   *int   `json:"exit_code"`
		Dir    string `json:"cwd"`
	}
	if json.Unmarshal(data, &result) != nil {
		return
	}
	command.MovedTo = result.Dir
	command.Output = result.Output
	// A negative code is Hermes's own, for a command that it did not run to its end.
	if result.Exit != nil && *result.Exit >= 0 {
		command.Exit = result.Exit
	}
}

// hermesFolder returns the folder of the profile in use.
func hermesFolder(place setup.Place) string {
	root := place.Folder(".hermes", "HERMES_HOME")
	if runtime.GOOS == "windows" && os.Getenv("HERMES_HOME") == "" {
		root = filepath.Join(place.Folder("AppData/Local", "LOCALAPPDATA"), "hermes")
	}
	active, _ := safefile.Read(filepath.Join(root, "active_profile")) // without it, the root is the profile
	name := strings.TrimSpace(string(active))
	if dir := filepath.Join(root, "profiles", name); filepath.IsLocal(name) && safefile.IsDir(dir) {
		return dir
	}
	return root
}
