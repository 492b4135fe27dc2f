package setup

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"fieldnotes/internal/text/shellwords"
)

// serverName is our key among an agent's MCP servers.
const serverName = "fieldnotes"

// tree is a decoded settings file. It has no type of its own because it is another program's.
type tree map[string]any

func asObject(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}

func (t tree) at(path ...string) any {
	var value any = map[string]any(t)
	for _, key := range path {
		value = asObject(value)[key]
	}
	return value
}

// isOurHook knows our command wherever the program is, but not a script of the user's that also calls it.
func isOurHook(command string) bool {
	calls := shellwords.Calls(asPOSIX(command))
	if len(calls) != 1 || len(calls[0]) < 3 || calls[0][1] != "hook" {
		return false
	}
	own, _ := os.Executable() // the program may have been renamed
	return strings.Contains(calls[0][0], "fieldnotes") || calls[0][0] == strings.TrimSuffix(filepath.Base(own), ".exe")
}

// ourHooks returns the commands of our hooks, for all events.
func (t tree) ourHooks() (commands []string) {
	for _, entries := range asObject(t["hooks"]) {
		commands = append(commands, ourHooksIn(entries)...)
	}
	return commands
}

// ourHooksIn looks through an event's entries, which are hooks or groups of hooks.
func ourHooksIn(entries any) (commands []string) {
	list, _ := entries.([]any)
	for _, entry := range list {
		if command := commandOf(entry); isOurHook(command) {
			commands = append(commands, command)
		}
		commands = append(commands, ourHooksIn(asObject(entry)["hooks"])...)
	}
	return commands
}

func commandOf(entry any) string {
	command, _ := asObject(entry)["command"].(string)
	return command
}

func (t tree) sameButForOurs(other tree, serversKey string) bool {
	// As text, in which maps are sorted and NaN equals itself.
	return fmt.Sprint(t.others(serversKey)) == fmt.Sprint(other.others(serversKey))
}

// others returns the settings that are not ours, without the empty containers that ours go into.
func (t tree) others(serversKey string) any {
	hooks := tree{}
	for event, entries := range asObject(t["hooks"]) {
		hooks[event] = otherHooks(entries)
	}
	servers := with(t[serversKey], tree{serverName: nil})
	return with(map[string]any(t), tree{"hooks": with(t["hooks"], hooks), serversKey: servers})
}

// with returns an object with some members changed and without those that are nil, or nil if none is left.
func with(value any, changes tree) any {
	object, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	members := map[string]any{}
	maps.Copy(members, object)
	maps.Copy(members, changes)
	maps.DeleteFunc(members, func(_ string, member any) bool { return member == nil })
	if len(members) == 0 {
		return nil
	}
	return members
}

func otherHooks(entries any) any {
	list, isList := entries.([]any)
	if !isList {
		return entries
	}
	var kept []any
	for _, entry := range list {
		inner := asObject(entry)["hooks"]
		others := otherHooks(inner)
		if !isOurHook(commandOf(entry)) && (inner == nil || others != nil) {
			kept = append(kept, with(entry, tree{"hooks": others}))
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}
