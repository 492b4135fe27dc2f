//go:build agents

package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/dev/standin"
)

var clients = []client{claude, codex, gemini, opencode, opencode2}

const madeUpKey = "not-a-key"

// client is how one agent's program is run, and how a model speaks to it.
type client struct {
	// name is the agent's name for `fieldnotes setup`, and title its column in the manual.
	name, title string
	// label picks the client in AGENTS, if its name does not.
	label      string
	npmPackage string
	needsNode  bool
	// configure points the client at the stand-in, and gives the consent that a user would.
	configure func(*world)
	command   func(*world) []string

	toolPrefix string
	shell      func(command string) standin.Reply
	create     func(path string) standin.Reply
	change     func(path, old, replacement string) []standin.Reply
	searches   []standin.Reply
	// spawn starts a subagent, which ends with report. await is for a client that does not wait by itself.
	spawn, report standin.Reply
	await         func(spawned string) standin.Reply

	unseen column
}

func (c client) skipIfAbsent(t *testing.T) {
	if !slices.Contains(strings.Fields(*agents), cmp.Or(c.label, c.name)) {
		t.Skip("this client was not asked for")
	}
	if c.needsNode && *node == "" {
		t.Skip("there is no Node 22")
	}
}

var lastWords = standin.Reply{Text: "I have looked."}

var claude = client{
	name: "claude", title: "Claude Code", npmPackage: "@anthropic-ai/claude-code",
	configure: func(w *world) {
		w.env = append(w.env, "ANTHROPIC_BASE_URL="+w.url, "ANTHROPIC_API_KEY="+madeUpKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
			"DISABLE_ERROR_REPORTING=1")
	},
	command: func(w *world) []string {
		return []string{
			w.installed("@anthropic-ai/claude-code-linux-*/claude"), "-p", mainPrompt,
			"--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write,Edit,Read,mcp__fieldnotes",
		}
	},
	toolPrefix: "mcp__fieldnotes__",
	shell:      func(command string) standin.Reply { return call("Bash", `{"command":%s}`, command) },
	create:     func(path string) standin.Reply { return call("Write", `{"file_path":%s,"content":"new\n"}`, path) },
	change: func(path, old, replacement string) []standin.Reply {
		return []standin.Reply{
			call("Read", `{"file_path":%s}`, path),
			call("Edit", `{"file_path":%s,"old_string":%s,"new_string":%s}`, path, old, replacement),
		}
	},
	searches: []standin.Reply{call("ToolSearch", `{"query":"+fieldnotes","max_results":20}`)},
	spawn: call("Agent", `{"description":"Look","subagent_type":"general-purpose","run_in_background":false,`+
		`"prompt":%s}`, subagentPrompt),
	report: lastWords,
}

// The tests' folders are in /tmp, which Codex's sandbox would otherwise leave open.
const codexSettings = `model = "gpt-5.5"
model_provider = "standin"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.standin]
name = "standin"
base_url = "%s/v1"
env_key = "STANDIN_KEY"
wire_api = "responses"

[sandbox_workspace_write]
exclude_slash_tmp = true

[projects.%q]
trust_level = "trusted"
`

var codex = client{
	name: "codex", title: "Codex", npmPackage: "@openai/codex",
	configure: func(w *world) {
		w.env = append(w.env, "STANDIN_KEY="+madeUpKey)
		w.write(w.home+"/.codex/config.toml", fmt.Sprintf(codexSettings, w.url, w.project))
	},
	command: func(w *world) []string {
		return []string{
			w.installed("@openai/codex-linux-*/vendor/*/bin/codex"), "exec", "-s", "workspace-write",
			"--dangerously-bypass-hook-trust", mainPrompt, // a user approves the hooks in /hooks
		}
	},
	toolPrefix: "mcp__fieldnotes.",
	shell: func(command string) standin.Reply {
		return call("exec_command", `{"cmd":%s,"yield_time_ms":30000}`, command)
	},
	create: func(path string) standin.Reply {
		return standin.Reply{Tool: "apply_patch", Input: addingPatch(path)}
	},
	change: func(path, old, replacement string) []standin.Reply {
		const patch = "*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n"
		return []standin.Reply{{Tool: "apply_patch", Input: fmt.Sprintf(patch, path, old, replacement)}}
	},
	searches: []standin.Reply{call("tool_search", `{"query":"fieldnotes spawn_agent wait_agent","limit":40}`)},
	spawn:    call("multi_agent_v1.spawn_agent", `{"message":%s}`, subagentPrompt),
	await: func(spawned string) standin.Reply {
		id := regexp.MustCompile(`[0-9a-f-]{36}`).FindString(spawned)
		return call("multi_agent_v1.wait_agent", `{"targets":[%s],"timeout_ms":300000}`, id)
	},
	report: lastWords,
}

func addingPatch(path string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+new\n*** End Patch\n"
}

var gemini = client{
	name: "gemini", title: "Gemini CLI", npmPackage: "@google/gemini-cli", needsNode: true,
	configure: func(w *world) {
		w.env = append(w.env, "GOOGLE_GEMINI_BASE_URL="+w.url, "GEMINI_API_KEY="+madeUpKey)
		w.write(w.home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, w.project))
		w.write(w.home+"/.gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}},
			"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
			"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`)
	},
	command: func(w *world) []string {
		script := w.installed("@google/gemini-cli/bundle/gemini.js")
		return []string{*node, script, "-m", "gemini-2.5-pro", "--yolo", "-p", mainPrompt}
	},
	toolPrefix: "mcp_fieldnotes_",
	shell:      func(command string) standin.Reply { return call("run_shell_command", `{"command":%s}`, command) },
	create: func(path string) standin.Reply {
		return call("write_file", `{"file_path":%s,"content":"new\n"}`, path)
	},
	change: func(path, old, replacement string) []standin.Reply {
		const input = `{"file_path":%s,"instruction":"Edit","old_string":%s,"new_string":%s}`
		return []standin.Reply{call("replace", input, path, old, replacement)}
	},
	spawn:  call("invoke_agent", `{"agent_name":"generalist","prompt":%s}`, subagentPrompt),
	report: call("complete_task", `{"result":{"response":%s}}`, lastWords.Text),
}

var opencode = client{
	name: "opencode", title: "opencode 1", npmPackage: "opencode-ai",
	configure: func(w *world) {
		w.env = append(w.env, "ANTHROPIC_API_KEY="+madeUpKey, "OPENCODE_DISABLE_AUTOUPDATE=1",
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"npm_config_offline=true") // it would try for a minute to fetch the types for plugins
		w.write(w.home+"/.config/opencode/opencode.json", fmt.Sprintf(`{"model": "anthropic/claude-sonnet-4-5",
			"share": "disabled", "snapshot": false, "permission": {"external_directory": "allow"},
			"provider": {"anthropic": {"options": {"baseURL": "%s/v1"}}}}`, w.url))
	},
	command: func(w *world) []string {
		program := w.installed("opencode-linux-*64/bin/opencode")
		if w.staysOpen {
			const script = `"$0" serve | while read -r line; do
				case $line in *listening*) "$0" run --attach "${line##* }" "$1" </dev/null ;; esac; done`
			return []string{"/bin/sh", "-c", script, program, mainPrompt}
		}
		return []string{program, "run", mainPrompt}
	},
	toolPrefix: "fieldnotes_",
	shell: func(command string) standin.Reply {
		return call("bash", `{"command":%s,"description":"Run"}`, command)
	},
	create: func(path string) standin.Reply { return call("write", `{"filePath":%s,"content":"new\n"}`, path) },
	change: func(path, old, replacement string) []standin.Reply {
		return []standin.Reply{
			call("read", `{"filePath":%s}`, path),
			call("edit", `{"filePath":%s,"oldString":%s,"newString":%s}`, path, old, replacement),
		}
	},
	spawn:  call("task", `{"description":"Look","subagent_type":"general","prompt":%s}`, subagentPrompt),
	report: lastWords,
}

var opencode2 = client{
	name: "opencode", label: "opencode2", title: "opencode 2", npmPackage: "@opencode/cli",
	configure: opencode.configure,
	command: func(w *world) []string {
		return []string{w.installed("@opencode/cli-linux-*64/bin/opencode"), "run", "--standalone", mainPrompt}
	},
	toolPrefix: "fieldnotes_",
	shell:      func(command string) standin.Reply { return call("shell", `{"command":%s}`, command) },
	create:     func(path string) standin.Reply { return call("write", `{"path":%s,"content":"new\n"}`, path) },
	change: func(path, old, replacement string) []standin.Reply {
		return []standin.Reply{call("edit", `{"path":%s,"oldString":%s,"newString":%s}`, path, old, replacement)}
	},
	spawn:  call("subagent", `{"description":"Look","agent":"general","prompt":%s}`, subagentPrompt),
	report: lastWords,
}

// installed returns the path of a file among the pinned packages.
func (w *world) installed(pattern string) string {
	w.Helper()
	found, _ := filepath.Glob(filepath.Join(*modules, pattern))
	if len(found) == 0 {
		w.Fatalf("%s has no %s; delete the folder above it, and run `make agent-test` again", *modules, pattern)
	}
	return found[0]
}

func (w *world) version() string {
	var manifest struct{ Version string }
	data, err := os.ReadFile(w.installed(w.npmPackage + "/package.json"))
	w.must(err)
	w.must(json.Unmarshal(data, &manifest))
	return manifest.Version
}
