// Package agent is each coding agent's dialect: how it words its events, takes a reply, and keeps its
// settings and transcripts. It decides nothing; package chat does.
//
// A new agent is one file with its Dialect, named in agents.
package agent

import (
	"os"
	"slices"
	"strings"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

var agents = []Dialect{claude, codex, gemini, hermes, opencode}

// Dialect is what is particular to one agent.
type Dialect struct {
	name string
	// hooks are the events that we ask for.
	hooks []hook
	// shells and writers name the tools that run a command and that write files.
	shells, writers []string
	// watched names the other tools whose events the payload reads.
	watched []string
	// payload returns an empty one, into which an event is decoded.
	payload func() payload
	// reply returns the object to print for a reaction that is not empty.
	reply func(chat.Event, chat.Reaction) any
	// readsStderr says that the agent would take a warning for a reply.
	readsStderr bool
	// settings says where setup installs the hooks, the server and the skill.
	settings func(setup.Place) setup.Layout
	// transcripts is nil if we cannot read the agent's past chats.
	transcripts *transcripts
	// userOnly says that the agent has no settings for a project.
	userOnly bool
	// hidesVariables says that our variables reach the agent's hooks, but not its server.
	hidesVariables bool
	// shellKeepsFolder says that a cd holds for the agent's later tools, and that its events do not show it.
	shellKeepsFolder bool
}

// hook is one of an agent's events.
type hook struct {
	name   string
	moment chat.Moment
	// shellOnly narrows the hook of a tool's event to the shells.
	shellOnly bool
}

// Names returns the names of the agents.
func Names() (names []string) {
	for _, a := range agents {
		names = append(names, a.name)
	}
	return names
}

// Named returns the dialect of the agent with that name.
func Named(name string) (Dialect, error) {
	if at := slices.Index(Names(), name); at >= 0 {
		return agents[at], nil
	}
	return Dialect{}, plain.Allowed("agent", name, Names())
}

// Setup adds our server, hooks and skill to an agent's settings, or takes them out.
func Setup(name string, request setup.Request) (setup.Result, error) {
	a, err := Named(name)
	if err != nil {
		return setup.Result{}, err
	}
	request.Agent, request.User = name, request.User || a.userOnly
	request.Events = a.events()
	if a.hidesVariables {
		request.Flags = withVariables(request.Flags)
	}
	return setup.Run(request, a.settings)
}

// withVariables adds, as flags, what the environment says of the store.
func withVariables(flags []string) []string {
	for _, set := range [][2]string{{"--store", workspace.Named("")}, {"--config", os.Getenv("FIELDNOTES_CONFIG")}} {
		if flag, path := set[0], set[1]; path != "" && !slices.Contains(flags, flag) {
			flags = append(flags, flag, workspace.Expand(path, ""))
		}
	}
	return flags
}

// events returns the hooks as the agent's settings name them.
func (a Dialect) events() (events []setup.Event) {
	tools := strings.Join(slices.Concat(a.shells, a.writers, a.watched), "|")
	for _, h := range a.hooks {
		event := setup.Event{Name: h.name}
		if h.shellOnly {
			event.Matcher = "^(" + strings.Join(a.shells, "|") + ")$"
		} else if h.moment.ConcernsTool() {
			event.Matcher = "^(" + tools + ")$"
		}
		events = append(events, event)
	}
	return events
}
