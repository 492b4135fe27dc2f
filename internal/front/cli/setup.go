package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/sys/watched"
	"fieldnotes/internal/workspace"
)

// shellPart stands for the watched shell, among the agents' names.
const shellPart = "shell"

func setupCommand() *cli.Command {
	return &cli.Command{
		Name: "setup", Category: groupDaily, ArgsUsage: "[" + strings.Join(append(agent.Names(), shellPart), "|") + "]",
		Usage: "connect your shell and agents, so that a note comes when a command fails",
		Description: "Alone, it finds your shell and agents, says what it would change, and asks.\n" +
			"It then wires them for all your projects, and learns from the agents' past chats.\n" +
			"With an agent's name it wires that agent for this folder, and with `shell` only the shell.",
		Flags: []cli.Flag{
			switchFlag("yes", "do not ask"),
			switchFlag("user", "wire the named agent for all your projects, not for this folder"),
			switchFlag("print", "show what would be added, and change nothing"),
			switchFlag("remove", "take out what setup added"),
		},
		Action: storeless(optionalWord, func(c *call) error {
			if c.NArg() == 0 {
				return c.in(c.String("store"), setUpAll)
			}
			done, err := c.wire(c.word(0), setup.Request{User: c.Bool("user"), Print: c.Bool("print")})
			if !c.Bool("remove") && !c.Bool("read-only") && !done.isUnwatched() {
				done.Next = append(done.Next, failures.Kept)
			}
			return c.show(done, err, func(p *printer) { p.setup(done.Result, c.Bool("print")) })
		}),
	}
}

// wired is what setup did, or would do, for one agent or for the shell.
type wired struct {
	setup.Result
	// Shell is the outcome of starting the shell afterwards.
	Shell *watched.Status `json:"shell,omitempty"`
}

func (w wired) isUnwatched() bool { return w.Shell != nil && !w.Shell.Watched }

// wire completes the request from the command line, and carries it out for an agent or the shell.
func (c *call) wire(name string, request setup.Request) (wired, error) {
	request.Flags, request.Remove = c.lastingFlags(), c.Bool("remove")
	program, onPath, err := shell.Self()
	if err != nil {
		return wired{}, err
	}
	// A start-up file needs the full path, since it has not set PATH yet.
	request.Program = program
	if name == shellPart {
		return c.wireShell(request)
	}
	// The bare name also works for a colleague who shares the settings.
	if onPath {
		request.Program = "fieldnotes"
	}
	result, err := agent.Setup(name, request)
	return wired{Result: result}, err
}

// lastingFlags repeats the flags that choose the store, so that they hold in any folder.
func (c *call) lastingFlags() (flags []string) {
	for _, name := range []string{"store", "config", "core-root"} {
		if c.IsSet(name) {
			flags = append(flags, "--"+name, workspace.Expand(c.String(name), ""))
		}
	}
	for _, dir := range c.StringSlice("include") {
		flags = append(flags, "--include", workspace.Expand(dir, ""))
	}
	if c.Bool("read-only") {
		flags = append(flags, "--read-only")
	}
	return flags
}

func (p *printer) setup(result setup.Result, onlyShown bool) {
	for _, file := range result.Files {
		if !onlyShown {
			p.linef("%-9s %s", file.Action, shortPath(file.Path))
			continue
		}
		p.linef("%s would be %s", p.paint(bold, shortPath(file.Path)), file.Action)
		if file.Content != "" {
			p.block("", "", file.Content)
		}
	}
	if len(result.Next) > 0 && !onlyShown {
		p.linef("")
	}
	for _, step := range result.Next {
		p.linef("%s", step)
	}
}
