package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/urfave/cli/v2"

	"fieldnotes/internal/text/textfile"
	"fieldnotes/internal/tool"
)

func toolCommand() *cli.Command {
	return &cli.Command{
		Name: "tool", Category: groupAgents, ArgsUsage: "[NAME [JSON | -]]", Usage: "call an agent's tool; alone, list the tools with their schemas",
		Action: action(arity{0, 2}, func(c *call) (err error) {
			if c.NArg() == 0 {
				return listTools()
			}
			input := []byte(c.word(1))
			if string(input) == "-" {
				if input, err = readInput("-"); err != nil {
					return err
				}
			}
			return c.callTool(c.word(0), []byte(textfile.Read(input)))
		}),
	}
}

func (c *call) callTool(name string, input []byte) error {
	var names []string
	for _, t := range tool.All() {
		names = append(names, t.Name)
		if t.Name != name {
			continue
		}
		reply, err := t.Call(c.ctx(), c.ws, input)
		if err == nil {
			_, err = fmt.Printf("%s\n", reply)
		}
		return err
	}
	return fmt.Errorf("there is no tool %q; the tools are %s", name, strings.Join(names, ", "))
}

func listTools() error {
	type described struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		ReadOnly    bool               `json:"read_only"`
		InputSchema *jsonschema.Schema `json:"input_schema"`
	}
	var list struct {
		Tools []described `json:"tools"`
	}
	for _, t := range tool.All() {
		schema, err := t.Schema()
		if err != nil {
			return err
		}
		list.Tools = append(list.Tools, described{t.Name, t.Description, t.ReadOnly, schema})
	}
	return printJSON(list)
}

func mcpCommand(program Program) *cli.Command {
	return &cli.Command{
		Name: "mcp", Category: groupAgents, Usage: "serve the tools to an agent, on standard input and output",
		Flags: []cli.Flag{&cli.StringFlag{Name: "tools", Value: tool.Groups, Usage: "serve only these `GROUPS`"}},
		Action: storeless(noWords, func(c *call) error {
			if isTerminal(os.Stdin) {
				warn("waiting for MCP requests; an agent's program starts this command, and `fieldnotes setup` arranges that")
			}
			return program.ServeMCP(c.ctx(), os.Stdin, os.Stdout, program.Version, c.String("tools"), c.options())
		}),
	}
}

func aiCommand() *cli.Command {
	return &cli.Command{
		Name: "ai", Category: groupAgents, ArgsUsage: "[on | off]", Usage: "allow or stop agents' use of the store; alone, show which",
		Action: action(optionalWord, func(c *call) (err error) {
			var state struct {
				AI bool `json:"ai"`
			}
			switch word := c.Args().First(); {
			case c.NArg() == 0:
				if err = c.ws.Readable(); err == nil {
					state.AI, err = c.ws.AI()
				}
			case word == "on" || word == "off":
				state.AI = word == "on"
				err = c.ws.SetAI(c.ctx(), state.AI)
			default:
				err = fmt.Errorf("invalid state %q; allowed: on, off", word)
			}
			return c.show(state, err, func(p *printer) {
				if state.AI {
					p.linef("AI access is on.")
				} else {
					p.linef("AI access is off: every tool refuses and hooks add nothing. Your own commands still work.")
				}
			})
		}),
	}
}
