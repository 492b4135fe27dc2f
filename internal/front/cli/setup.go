package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/workspace"
)

func setupCommand() *cli.Command {
	return &cli.Command{
		Name: "setup", Category: groupAgents, ArgsUsage: "[" + strings.Join(agent.Names(), "|") + "|shell]",
		Usage:       "add the tools and hooks to an agent's settings, or watch the shell of every new terminal",
		Description: "Alone, it offers the agents that are installed.",
		Flags: []cli.Flag{
			switchFlag("user", "change your own settings, not this folder's"),
			switchFlag("print", "show what would be added, and change nothing"),
			switchFlag("remove", "take out what setup added"),
		},
		Action: storeless(optionalWord, func(c *call) error {
			if c.NArg() == 0 {
				return c.in(c.String("store"), offerAgents)
			}
			return c.setUp(c.word(0))
		}),
	}
}

func (c *call) setUp(name string) error {
	request := setup.Request{
		Flags: c.lastingFlags(), User: c.Bool("user"), Print: c.Bool("print"), Remove: c.Bool("remove"),
	}
	program, onPath, err := shell.Self()
	if err != nil {
		return err
	}
	if name == "shell" {
		return c.setupShell(program, request)
	}
	// The bare name also works for a colleague who shares the settings.
	if request.Program = program; onPath {
		request.Program = "fieldnotes"
	}
	result, err := agent.Setup(name, request)
	if !request.Remove && !c.Bool("read-only") {
		result.Next = append(result.Next, failures.Kept)
	}
	return c.show(result, err, func(p *printer) { p.setup(result, request.Print) })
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
