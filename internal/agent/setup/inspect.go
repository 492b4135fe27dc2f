package setup

import (
	"encoding/json"
	"slices"
	"strings"

	"fieldnotes/internal/text/shellwords"
	"fieldnotes/internal/text/textfile"
)

// Installed is what of ours an agent's settings hold, in one place.
type Installed struct {
	// File holds the hooks, if Hooked is set.
	File   string
	Hooked bool
	// Programs are those that the entries start.
	Programs []string
	// Flags are what the hooks are started with.
	Flags []string
	// Complete says that the server and all hooks are there.
	Complete bool
}

// Inspect reads an agent's settings in one place. Of the request it uses the events.
func Inspect(request Request, l Layout) (Installed, error) {
	if l.Plugin != "" {
		data, err := readIfThere(l.Plugin)
		found := Installed{File: l.Plugin}
		if w := wiringOf(data); len(w.Args) > 0 {
			found.Programs, found.Flags = []string{w.Command}, w.Args[1:]
			request.Program, request.Flags = w.Command, found.Flags
			isAdopted := !strings.Contains(string(data), ownMark)
			found.Hooked, found.Complete = true, isAdopted || textfile.Read(data) == l.plugin(request)
		}
		return found, err
	}
	found := Installed{File: l.Hooks, Complete: true}
	for _, s := range l.files(request) {
		if err := s.load(); err != nil {
			return found, err
		}
		found.Complete = found.Complete && s.isComplete(s.tree)
		for _, command := range s.tree.ourHooks() {
			// What the user has wrapped, or spelled with a variable, may start anything.
			words := shellwords.Simple(asPOSIX(command))
			found.Hooked = true
			if len(words) >= 3 && words[1] == "hook" && !strings.Contains(command, "$") {
				found.Programs, found.Flags = append(found.Programs, words[0]), words[3:]
			}
		}
		var entry server
		if data, _ := json.Marshal(s.serverIn(s.tree)); json.Unmarshal(data, &entry) == nil && entry.Command != "" {
			found.Programs = append(found.Programs, entry.Command)
		}
	}
	slices.Sort(found.Programs)
	found.Programs = slices.Compact(found.Programs)
	return found, nil
}
