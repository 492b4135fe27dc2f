package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/store"
)

// hookSeconds is how long an agent is told to wait for a hook, which ends itself after two.
const hookSeconds = 10

// neverFails ends a hook's command for Gemini, which would take a missing program's 127 for a refusal.
const neverFails = " || true"

// hook is our entry for one of an agent's events.
type hook struct {
	event, matcher, command string
	timeout                 int
}

// server is how an agent starts our tools.
type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// hookCommand returns the hook that uses the same program and store.
func (s server) hookCommand(agent string) string {
	return plain.ShellLine(append([]string{s.Command, "hook", agent}, s.Args[1:]...)...)
}

func (s server) argList() string {
	quoted := make([]string, len(s.Args))
	for i, arg := range s.Args {
		quoted[i] = jsonio.Quote(arg)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// layout is where one agent keeps what we install.
type layout struct {
	// base is the folder below which empty folders may be removed.
	base     string
	settings []settings
	skill    string
	// next is what the user must still do.
	next []string
}

func layoutFor(request Request) (layout, error) {
	base, err := os.Getwd()
	if request.User {
		base, err = os.UserHomeDir()
	}
	if err != nil {
		return layout{}, fmt.Errorf("cannot find the folder for the settings: %w; check HOME and the working folder", err)
	}
	moved := func(variable string) string {
		if !request.User || variable == "" {
			return ""
		}
		return store.Expand(os.Getenv(variable), "")
	}
	folder := func(variable string) string { return cmp.Or(moved(variable), filepath.Join(base, "."+request.Agent)) }
	skillIn := func(dir string) string { return filepath.Join(dir, "skills", "fieldnotes", "SKILL.md") }
	tools := &server{request.Program, append([]string{"mcp"}, request.Flags...)}
	command := tools.hookCommand(request.Agent)
	hooks := func(timeout int, events ...[2]string) (list []hook) {
		for _, e := range events {
			list = append(list, hook{e[0], e[1], command, timeout})
		}
		return list
	}
	type on = [2]string
	switch request.Agent {
	case "claude":
		const watched = "^(Bash|Write|Edit|MultiEdit|NotebookEdit)$"
		dir, servers := folder("CLAUDE_CONFIG_DIR"), filepath.Join(base, ".mcp.json")
		next := []string{"Restart Claude Code, trust this folder, and approve the fieldnotes server of .mcp.json."}
		if request.User {
			servers, next = filepath.Join(cmp.Or(moved("CLAUDE_CONFIG_DIR"), base), ".claude.json"), []string{"Restart Claude Code. Hooks run only in folders that you trust."}
		}
		return layout{base, []settings{
			{path: filepath.Join(dir, "settings.json"), format: jsonFormat{}, hooks: hooks(hookSeconds,
				on{"SessionStart"}, on{"UserPromptSubmit"}, on{"PreToolUse", watched}, on{"PostToolUse", watched}, on{"PostToolUseFailure", "^Bash$"}, on{"Stop"})},
			{path: servers, format: jsonFormat{}, server: tools},
		}, skillIn(dir), next}, nil
	case "codex":
		const watched = "^(Bash|apply_patch)$"
		dir := folder("CODEX_HOME")
		return layout{base, []settings{
			{path: filepath.Join(dir, "hooks.json"), format: jsonFormat{}, hooks: hooks(hookSeconds,
				on{"SessionStart"}, on{"UserPromptSubmit"}, on{"PreToolUse", watched}, on{"PostToolUse", watched}, on{"Stop"})},
			{path: filepath.Join(dir, "config.toml"), format: tomlFormat{}, server: tools},
		}, skillIn(filepath.Join(base, ".agents")), []string{"Restart Codex, trust the project, and approve each hook in /hooks: until then Codex skips them."}}, nil
	case "gemini":
		const watched = "^(run_shell_command|write_file|replace)$"
		if runtime.GOOS != "windows" {
			command += neverFails
		}
		dir := folder("")
		return layout{base, []settings{
			{path: filepath.Join(dir, "settings.json"), format: jsonFormat{}, server: tools, hooks: hooks(1000*hookSeconds,
				on{"SessionStart"}, on{"BeforeAgent"}, on{"BeforeTool", watched}, on{"AfterTool", watched}, on{"AfterAgent"})},
		}, skillIn(dir), []string{"Restart Gemini CLI and trust the folder."}}, nil
	case "hermes":
		const watched = "^(terminal|write_file|patch)$"
		dir := folder("HERMES_HOME")
		return layout{base, []settings{
			{path: filepath.Join(dir, "config.yaml"), format: yamlFormat{}, server: tools, hooks: hooks(hookSeconds,
				on{"pre_llm_call"}, on{"pre_tool_call", watched}, on{"post_tool_call", watched}, on{"pre_verify"})},
		}, skillIn(dir), []string{"Hermes has only user settings, so this holds in every project.", "Restart Hermes, and consent to each hook when it first runs."}}, nil
	}
	return layout{}, fmt.Errorf("invalid agent %q; allowed: claude, codex, gemini, hermes", request.Agent)
}
