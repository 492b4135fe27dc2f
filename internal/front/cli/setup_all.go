package cli

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/format/failed"
)

// wholeSetup is what `setup` alone did, or would do.
type wholeSetup struct {
	// Agents are as they were found.
	Agents []agent.Wiring `json:"agents"`
	Parts  []setupPart    `json:"parts"`
	// Done is false if the parts only say what would be done.
	Done   bool          `json:"done"`
	Learnt *agent.Learnt `json:"learnt,omitempty"`
}

// setupPart is the shell or one agent.
type setupPart struct {
	wired
	// LeftAlone says why its files are not touched.
	LeftAlone string `json:"left_alone,omitempty"`
}

// setUpAll is `setup` alone. It changes the user's own settings, so the folder that it is run in does not matter.
func setUpAll(c *call) error {
	all := wholeSetup{Agents: agent.Wirings(c.ws)}
	all.Parts = c.planParts(all.Agents)
	removes := c.Bool("remove")
	learns := !removes && !c.Bool("read-only") && failures.Keeps(c.ws)
	showPlan := func(p *printer) { p.setupPlan(all, removes, learns, c.Bool("print")) }
	switch {
	case c.Bool("print"):
		return c.show(all, nil, showPlan)
	case c.Bool("yes"), removes:
	case c.Bool("json") || !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
		return c.show(all, nil, func(p *printer) {
			showPlan(p)
			p.linef("\nNothing was changed. `fieldnotes setup --yes` does all this.")
		})
	default:
		if agreed, err := askAfter(showPlan); !agreed {
			return err
		}
	}
	return c.carryOut(all, learns)
}

// planParts says what would change for the shell and for each agent.
func (c *call) planParts(agents []agent.Wiring) []setupPart {
	onlyShow := setup.Request{User: true, Print: true}
	parts := []setupPart{leftAlone(shellPart, "Only bash, zsh and fish can be watched, and not on Windows.")}
	if setup.CanWatchOwnShell() || c.Bool("remove") && setup.ShellIsSetUp() {
		parts[0] = c.wirePart(shellPart, onlyShow)
	}
	for _, found := range agents {
		part := c.wirePart(found.Agent, onlyShow)
		isOwn := slices.ContainsFunc(part.Files, func(f setup.File) bool { return f.Path == found.File })
		switch {
		case !found.Wired || isOwn || part.LeftAlone != "":
		case c.Bool("remove"):
			part.Next = append(part.Next, projectWiring(found, "--remove", "takes that out"))
		default: // both sets of hooks would fire here
			part = leftAlone(found.Agent, projectWiring(found, "--user", "wires it for all your projects"))
		}
		parts = append(parts, part)
	}
	return parts
}

func projectWiring(w agent.Wiring, flag, outcome string) string {
	return fmt.Sprintf("This project wires it, in %s; `fieldnotes setup %s %s` %s.", shortPath(w.File), w.Agent, flag, outcome)
}

// wirePart keeps the trouble of one part from stopping the others.
func (c *call) wirePart(name string, request setup.Request) setupPart {
	done, err := c.wire(name, request)
	if err != nil {
		c.exit = exitBadInput
		return leftAlone(name, err.Error())
	}
	return setupPart{wired: done}
}

func leftAlone(name, why string) setupPart {
	return setupPart{wired{Result: setup.Result{Agent: name, Files: []setup.File{}, Next: []string{}}}, why}
}

func askAfter(showPlan func(*printer)) (agreed bool, err error) {
	p := newPrinter(bufio.NewWriter(os.Stdout))
	showPlan(p)
	_, _ = p.out.WriteString("\nGo ahead? [y/N] ") // Flush reports a failure
	if err := p.out.Flush(); err != nil {
		return false, err
	}
	answer, ended := bufio.NewReader(os.Stdin).ReadString('\n')
	agreed = ended == nil && slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
	if !agreed {
		p.linef("\nNothing was changed. To wire one of them alone, name it: `fieldnotes setup shell`.")
	} else {
		p.linef("")
	}
	return agreed, p.out.Flush()
}

func (c *call) carryOut(all wholeSetup, learns bool) error {
	removes := c.Bool("remove")
	for i, planned := range all.Parts {
		if planned.LeftAlone != "" {
			continue
		}
		all.Parts[i] = c.wirePart(planned.Agent, setup.Request{User: true})
		if removes {
			all.Parts[i].Next = planned.Next
		}
	}
	all.Done = true
	var recurring []*failed.Record
	if learns {
		learnt, err := c.learn(agent.LearnRequest{})
		if err != nil {
			c.exit = exitBadInput
			warn("past chats were not read: " + err.Error())
		} else {
			all.Learnt, recurring = &learnt, failures.MostRecurring(c.ws)
		}
	}
	return c.show(all, nil, func(p *printer) {
		for _, part := range all.Parts {
			p.setupPart(part, "")
			for _, step := range part.Next {
				p.linef("  %s", step)
			}
		}
		p.linef("")
		switch {
		case removes:
			p.linef("Your notes and kept failures stay. `fieldnotes failures forget --all` removes the failures.")
		case all.Learnt == nil:
		case all.Learnt.Transcripts+all.Learnt.Unchanged+len(all.Learnt.Problems) == 0:
			p.linef("Found no past chats to learn from.")
		default:
			p.learnt(*all.Learnt)
			if len(recurring) == 0 {
				p.linef("No fault that was mended has come back so far.")
			}
			p.mostRecurring(recurring)
		}
	})
}

func (p *printer) setupPlan(all wholeSetup, removes, learns, withContent bool) {
	if !removes {
		p.linef("Setup brings you the note, or the earlier remedy, whenever a command fails. It would change:\n")
	}
	for _, part := range all.Parts {
		p.setupPart(part, "would be ")
		for _, file := range part.Files {
			if withContent && file.Content != "" {
				p.linef("\n  In %s:", shortPath(file.Path))
				p.block("    ", "    ", file.Content)
			}
		}
	}
	if removes {
		return
	}
	if len(all.Agents) == 0 {
		p.linef("\nNo agent was found on PATH. To set one up anyway, run `fieldnotes setup %s`.", strings.Join(agent.Names(), "|"))
	}
	if learns {
		p.linef("\nIt would then read your agents' past chats, to learn which commands failed and what mended them.")
		p.linef("%s", failures.Kept)
	}
	p.linef("`fieldnotes setup --remove` takes the wiring out again.")
}

// setupPart lists the files that change, with tense before what happens to each.
func (p *printer) setupPart(part setupPart, tense string) {
	changed := slices.DeleteFunc(slices.Clone(part.Files), func(f setup.File) bool { return f.Action == setup.Unchanged })
	switch name := p.paint(bold, part.Agent); {
	case part.LeftAlone != "":
		p.linef("%s is left alone\n  %s", name, p.paint(yellow, part.LeftAlone))
	case len(changed) == 0:
		p.linef("%s needs no change", name)
	default:
		p.linef("%s", name)
	}
	for _, file := range changed {
		p.linef("  %s %s%s", shortPath(file.Path), tense, file.Action)
	}
}
