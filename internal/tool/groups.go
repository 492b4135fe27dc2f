package tool

import (
	"fmt"
	"slices"
	"strings"
)

// Groups names the subsets of the tools.
const Groups = "notes,canvas,review,journal"

// group is the tools of one subject, and what an agent should know about them.
type group struct {
	name, advice string
	tools        []Tool
}

// All returns every tool.
func All() []Tool {
	tools, _, _ := Select(Groups) // these names are known
	return tools
}

// Select returns the tools of the groups in a comma-separated list, and the instructions for them.
func Select(list string) (tools []Tool, instructions string, err error) {
	names := strings.Split(strings.ReplaceAll(list, " ", ""), ",")
	for _, name := range names {
		if !slices.Contains(strings.Split(Groups, ","), name) {
			return nil, "", fmt.Errorf("there is no group of tools %q; name some of %s", name, Groups)
		}
	}
	var advice []string
	for _, g := range []group{noteTools(), planTools(), reviewTools(), journalTools()} {
		if slices.Contains(names, g.name) {
			tools, advice = append(tools, g.tools...), append(advice, g.advice)
		}
	}
	return tools, strings.Join(advice, "\n\n"), nil
}
