package setup

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/workspace"
)

// hookSeconds is how long an agent is told to wait for a hook, which ends itself after two.
const hookSeconds = 10

// hook is our entry for one of an agent's events.
type hook struct {
	event, matcher, command, shell string
	timeout                        int
}

// server is how an agent starts our tools.
type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func (r Request) server() server { return server{r.Program, append([]string{"mcp"}, r.Flags...)} }

// hookCommand returns the hook that uses the same program and store.
func (s server) hookCommand(agent string, runner Runner) string {
	return runner.line(append([]string{s.Command, "hook", agent}, s.Args[1:]...)...)
}

func (s server) argList() string {
	quoted := make([]string, len(s.Args))
	for i, arg := range s.Args {
		quoted[i] = jsonio.Quote(arg)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Event is an event of the agent's for which it is to call us. Matcher picks among its tools.
type Event struct{ Name, Matcher string }

// Place is the project's folder or, if User is set, the home folder.
type Place struct {
	Base string
	User bool
}

// Folder returns the agent's folder of this name, unless a variable moves the user's own elsewhere.
func (p Place) Folder(name, variable string) string {
	if moved := os.Getenv(variable); p.User && moved != "" {
		return workspace.Expand(moved, "")
	}
	return filepath.Join(p.Base, name)
}

// Layout is where and how one agent keeps what we install.
type Layout struct {
	// Hooks and Server are JSON, TOML or YAML files, and may be the same one.
	Hooks, Server string
	// Plugin is a file of ours that stands in for both, and PluginSource its text.
	Plugin, PluginSource string
	// Skills is the folder that holds the folder "skills".
	Skills string
	// Milliseconds is the unit of a hook's timeout, in place of seconds.
	Milliseconds bool
	// FailureRefuses says that the agent takes any failure of a hook's command for a refusal.
	FailureRefuses bool
	// OnWindows is what runs a hook's command there.
	OnWindows Runner
	// Next is what the user must still do.
	Next []string
}

func (l Layout) runner() Runner {
	if runtime.GOOS == "windows" {
		return l.OnWindows
	}
	return posixShell
}

// files returns the settings files, each with what belongs in it.
func (l Layout) files(request Request) []settings {
	if l.Plugin != "" {
		return nil
	}
	formats := map[string]format{".json": jsonFormat{}, ".toml": tomlFormat{}, ".yaml": yamlFormat{}}
	tools := new(request.server())
	runner := l.runner()
	command, timeout := tools.hookCommand(request.Agent, runner), hookSeconds
	if l.FailureRefuses && runner == posixShell {
		command += neverFails
	}
	if l.Milliseconds {
		timeout *= 1000
	}
	files := []settings{{path: l.Hooks, format: formats[filepath.Ext(l.Hooks)]}}
	for _, event := range request.Events {
		files[0].hooks = append(files[0].hooks, hook{event.Name, event.Matcher, command, runner.shellFor(command), timeout})
	}
	if l.Server != l.Hooks {
		files = append(files, settings{path: l.Server, format: formats[filepath.Ext(l.Server)]})
	}
	files[len(files)-1].server = tools
	return files
}
