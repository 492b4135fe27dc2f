package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

type settingsFile struct{ agent, name, content string }

const (
	claudeSettings = ".claude/settings.json"
	codexSettings  = ".codex/config.toml"
	geminiSettings = ".gemini/settings.json"
	hermesSettings = ".hermes/config.yaml"
)

// place writes the file in the user's home, which is also their project, and returns its path.
func (f settingsFile) place(u *user) string {
	u.env = append(u.env, "XDG_CACHE_HOME="+u.TempDir())
	return u.write(filepath.Join("..", f.name), f.content)
}

func (u *user) files() map[string]string {
	u.Helper()
	files, err := contents(u.home)
	u.must(err)
	return files
}

// loaded reads a settings file as its agent would, and returns it as JSON.
func loaded(u *user, path string) string {
	u.Helper()
	data, err := os.ReadFile(path)
	u.must(err)
	data = []byte(strings.TrimPrefix(string(data), "\ufeff"))
	var settings any
	switch filepath.Ext(path) {
	case ".toml":
		u.must(toml.Unmarshal(data, &settings))
	case ".yaml":
		u.must(yaml.Unmarshal(data, &settings))
	default:
		data, err = hujson.Standardize(append(data, '\n'))
		u.must(err)
		u.must(json.Unmarshal(data, &settings))
	}
	data, err = json.Marshal(settings)
	u.must(err)
	return string(data)
}

func TestSetupTwiceIsOnceAndRemoveRestores(t *testing.T) {
	const theirs = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine; fieldnotes hook claude"}]}`
	for name, file := range map[string]settingsFile{
		"empty file":       {"claude", claudeSettings, ""},
		"empty object":     {"claude", claudeSettings, "{}"},
		"empty hooks":      {"claude", claudeSettings, "{\n  \"hooks\": {\"Stop\": []}\n}\n"},
		"their hook":       {"claude", claudeSettings, "{\n    \"hooks\": {\n        \"Stop\": [\n            " + theirs + "\n        ]\n    }\n}\n"},
		"one line":         {"claude", ".mcp.json", `{"mcpServers":{"mine":{"command":"x"}},"big":12345678901234567890}`},
		"their own entry":  {"claude", ".mcp.json", `{"mcpServers":{"fieldnotes":{"command":"/opt/mine","args":["mcp"]}}}`},
		"comments":         {"gemini", geminiSettings, "// top\n{\n\t\"theme\": \"mine\", // dark\n\t/* off */\n\t\"hooks\": {\n\t\t// none yet\n\t},\n}\n// end"},
		"BOM and CRLF":     {"gemini", geminiSettings, "\ufeff{\r\n  \"theme\": \"mine\" // é\r\n}\r\n"},
		"only a comment":   {"gemini", geminiSettings, "// later\n"},
		"TOML":             {"codex", codexSettings, "# top\nmodel = \"mine\"\n\n[mcp_servers.other]\ncommand = \"x\" # why\n"},
		"TOML, no end":     {"codex", codexSettings, "model = \"mine\"\r\n# end"},
		"TOML, in a text":  {"codex", codexSettings, "notes = '''\n[mcp_servers.fieldnotes]\nmine\n'''\n"},
		"YAML":             {"hermes", hermesSettings, "# top\nmodel: mine\nhooks:\n    # guard\n    pre_tool_call:\n    - command: guard # why\nmcp_servers:\n  other:\n    command: x\n"},
		"YAML, empty keys": {"hermes", hermesSettings, "hooks: {} # none\nmcp_servers:\nmodel: mine"},
		"YAML, flow":       {"hermes", hermesSettings, "hooks: {pre_verify: [{command: mine}]}\r\nmcp_servers: null\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			path := file.place(u)
			u.must(os.Chmod(path, 0o600))
			before := u.files()
			result[struct{}](u, "", "setup", file.agent)
			once, settings := u.files(), loaded(u, path)
			if !strings.Contains(settings, `"args":["mcp"`) && !strings.Contains(settings, `"fieldnotes hook `+file.agent) {
				t.Errorf("nothing of ours is in %s", settings)
			}
			written := u.read(filepath.Join("..", file.name))
			for _, kept := range []string{"mine", "// top", "// dark", "/* off */", "// none yet", "// end", "// later", "# top", "# why", "# guard", "# none", "12345678901234567890"} {
				if strings.Count(written, kept) != strings.Count(file.content, kept) {
					t.Errorf("%q was not kept:\n%s", kept, written)
				}
			}
			if strings.Contains(file.content, "\r\n") && strings.Count(written, "\n") != strings.Count(written, "\r\n") {
				t.Errorf("mixed line ends: %q", written)
			}
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("the mode was not kept: %v, %v", info, err)
			}
			if result[struct{}](u, "", "setup", file.agent); !maps.Equal(u.files(), once) {
				t.Errorf("once gave %q\nand twice %q", once, u.files())
			}
			if result[struct{}](u, "", "setup", file.agent, "--remove"); !maps.Equal(u.files(), before) {
				t.Errorf("%q\nbecame %q", before, u.files())
			}
		})
	}
}

func TestSetupRefusesWhatItCannotEditAndWritesNothing(t *testing.T) {
	for name, file := range map[string]settingsFile{
		"cut short":       {"claude", claudeSettings, `{"hooks": {`},
		"the second file": {"claude", ".mcp.json", "{\n<<<<<<< HEAD\n}"},
		"no object":       {"gemini", geminiSettings, `[]`},
		"hooks is a list": {"gemini", geminiSettings, `{"hooks": []}`},
		"binary":          {"gemini", geminiSettings, "\x00\xff\x01"},
		"too deep":        {"gemini", geminiSettings, `/* " */` + strings.Repeat("[", 5_000_000)},
		"TOML":            {"codex", codexSettings, "model = \n"},
		"TOML, closed":    {"codex", codexSettings, "mcp_servers = { other = { command = \"x\" } }\n"},
		"YAML":            {"hermes", hermesSettings, "hooks:\n\t- x: [\n"},
		"YAML, a text":    {"hermes", hermesSettings, "hooks: none\n"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			path := file.place(u)
			before := u.files()
			out := u.run("", "setup", file.agent)
			if out.code != 1 || !strings.Contains(out.stderr, path) || !strings.Contains(out.stderr, "nothing was changed") {
				t.Errorf("exit %d: %.500s", out.code, out.stderr)
			}
			if !maps.Equal(u.files(), before) {
				t.Error("a file was written")
			}
		})
	}
}

func TestSetupWritesThroughALink(t *testing.T) {
	u := newUser(t)
	target := settingsFile{name: "dotfiles/mcp.json", content: "{}\n"}.place(u)
	link := filepath.Join(u.home, ".mcp.json")
	u.must(os.Symlink(target, link))
	if result[struct{}](u, "", "setup", "claude"); !strings.Contains(loaded(u, target), "fieldnotes") {
		t.Error("the link's target has no server")
	}
	if result[struct{}](u, "", "setup", "claude", "--remove"); loaded(u, link) != "{}" {
		t.Errorf("the link leads to %s", loaded(u, link))
	}
}
