package setup

import (
	"fmt"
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
	if o, ok := value.(tree); ok {
		return o
	}
	members, _ := value.(map[string]any)
	return members
}

func (t tree) at(path ...string) any {
	var value any = t
	for _, key := range path {
		value = asObject(value)[key]
	}
	return value
}

// isOurHook knows our command wherever the program is, but not a script of the user's that also calls it.
func isOurHook(command string) bool {
	calls := shellwords.Calls(strings.TrimSuffix(command, neverFails))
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
		if command, _ := asObject(entry)["command"].(string); isOurHook(command) {
			commands = append(commands, command)
		}
		commands = append(commands, ourHooksIn(asObject(entry)["hooks"])...)
	}
	return commands
}

func isOurEntry(entry any) bool {
	command, _ := asObject(entry)["command"].(string)
	return isOurHook(command)
}

func (t tree) sameButForOurs(other tree, serversKey string) bool {
	// As text, in which maps are sorted and NaN equals itself.
	return fmt.Sprint(t.others(serversKey)) == fmt.Sprint(other.others(serversKey))
}

// others returns the settings that are not ours, without the empty containers that ours go into.
func (t tree) others(serversKey string) tree {
	hooks := keep(t["hooks"], func(_ string, entries any) any { return otherHooks(entries) })
	servers := keep(t[serversKey], func(name string, entry any) any {
		if name == serverName {
			return nil
		}
		return entry
	})
	return asObject(keep(t, func(key string, value any) any {
		switch key {
		case "hooks":
			return hooks
		case serversKey:
			return servers
		}
		return value
	}))
}

// keep returns an object's members as change has them, without those that are nil, or nil if none is left.
func keep(value any, change func(key string, member any) any) any {
	members, kept := asObject(value), tree{}
	if members == nil {
		return value
	}
	for key, member := range members {
		if member = change(key, member); member != nil {
			kept[key] = member
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

func otherHooks(entries any) any {
	list, isList := entries.([]any)
	if !isList {
		return entries
	}
	var kept []any
	for _, entry := range list {
		inner := asObject(entry)["hooks"]
		if isOurEntry(entry) || (inner != nil && otherHooks(inner) == nil) {
			continue
		}
		kept = append(kept, keep(entry, func(key string, member any) any {
			if key == "hooks" {
				return otherHooks(member)
			}
			return member
		}))
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}
