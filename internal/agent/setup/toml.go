package setup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"fieldnotes/internal/text/jsonio"
)

// tomlFormat is Codex's settings, in which we keep only the server.
type tomlFormat struct{}

// passedOn are the variables that choose the store. Codex drops those that it is not told of,
// and the server would then use another store than the hooks.
const passedOn = `["FIELDNOTES_STORE_DIR", "FIELD_NOTES_DIR", "FIELDNOTES_CONFIG", "FIELDNOTES_INDEX", "FIELDNOTES_SESSION", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]`

func (tomlFormat) serversKey() string { return "mcp_servers" }
func (tomlFormat) blank() string      { return "" }

func (tomlFormat) decode(text string) (tree, error) {
	var members map[string]any
	err := toml.Unmarshal([]byte(text), &members)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return members, err
}

func (tomlFormat) addServer(text string, s server) (string, error) {
	table := fmt.Sprintf("[mcp_servers.%s]\ncommand = %s\nargs = %s\nenv_vars = %s\n", serverName, jsonio.Quote(s.Command), s.argList(), passedOn)
	if text != "" {
		table = "\n" + table
	}
	return appendLines(text, table), nil
}

// remove cuts our table, those below it and the blank line above, but no comment that follows them.
func (f tomlFormat) remove(text string, what unwanted) (string, error) {
	if !what.server {
		return text, nil
	}
	var kept, trailing []string
	ours := false
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if name, isHeader := f.header(content, kept, ours); isHeader {
			wasOurs := ours
			ours = strings.HasPrefix(name+".", "mcp_servers."+serverName+".")
			if !ours {
				kept = append(kept, trailing...)
			} else if !wasOurs && len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1]) == "" {
				kept = kept[:len(kept)-1]
			}
			trailing = nil
		}
		switch {
		case !ours:
			kept = append(kept, line)
		case content == "" || content[0] == '#':
			trailing = append(trailing, line)
		default:
			trailing = nil
		}
	}
	return strings.Join(append(kept, trailing...), ""), nil
}

// header returns the name of the table that a line opens. A line inside a long string opens
// none, which shows in that the lines before it do not parse.
func (f tomlFormat) header(line string, before []string, inOurs bool) (string, bool) {
	if !strings.HasPrefix(line, "[") {
		return "", false
	}
	name, _, _ := strings.Cut(strings.TrimLeft(line, "["), "]")
	name = strings.NewReplacer(`"`, "", "'", "", " ", "", "\t", "").Replace(name)
	if inOurs || !strings.Contains(name, serverName) {
		return name, true
	}
	_, err := f.decode(strings.Join(before, ""))
	return name, err == nil
}

func (tomlFormat) addHook(string, hook) (string, error) {
	return "", errors.ErrUnsupported
}
