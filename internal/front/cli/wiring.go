package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/text/plain"
)

// offerAgents is `setup` alone. At a terminal it asks for each agent that needs it; elsewhere it changes nothing.
func offerAgents(c *call) error {
	if c.Bool("remove") || c.Bool("print") {
		return errors.New("--print and --remove need an agent; name one of " + strings.Join(agent.Names(), ", "))
	}
	found := struct {
		Agents []agent.Wiring `json:"agents"`
	}{agent.Wirings(c.ws)}
	asks := !c.Bool("json") && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	err := c.show(found, nil, func(p *printer) {
		if p.wirings(found.Agents); len(found.Agents) == 0 {
			p.linef("No agent was found on PATH. To set one up anyway, run `fieldnotes setup %s`.",
				strings.Join(agent.Names(), "|"))
		}
	})
	answers := bufio.NewScanner(os.Stdin)
	for _, w := range found.Agents {
		if err != nil || !asks || w.Wired || w.Problem != "" {
			continue
		}
		if fmt.Printf("\nSet up %s? [y/N] ", w.Agent); !answers.Scan() {
			fmt.Println()
			break
		}
		if answer := strings.ToLower(strings.TrimSpace(answers.Text())); answer == "y" || answer == "yes" {
			err = c.setUp(w.Agent)
		}
	}
	return err
}

func (p *printer) wirings(wirings []agent.Wiring) {
	for _, w := range wirings {
		if !w.Wired && w.Problem == "" {
			p.linef("Agent %s: installed, but not wired; `fieldnotes setup %[1]s` does that", w.Agent)
			continue
		}
		var facts []string
		if w.Wired {
			fired := "no hook seen yet"
			if w.LastHook != nil {
				fired = "last hook " + w.LastHook.Local().Format(time.DateTime)
			}
			facts = append(facts, "wired in "+shortPath(w.File), fired)
		}
		if w.Problem != "" {
			facts = append(facts, w.Problem)
		} else {
			facts = append(facts, "starts "+w.Program)
		}
		p.linef("Agent %s: %s", w.Agent, plain.Facts(facts...))
	}
}
