package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// The headings of the help page.
const (
	groupDaily   = "Every day"
	groupFind    = "Failures"
	groupRecord  = "Changing notes"
	groupPatches = "Local patches"
	groupWork    = "Working with an agent"
	groupStore   = "Upkeep"
	groupAgents  = "Agents' access"
)

// helpTemplate is the first help page. The library's would sort the headings by alphabet, and set `notes`,
// which is only another name for `review`, beside `note`.
func helpTemplate(commands []*cli.Command) string {
	var list strings.Builder
	for _, group := range []string{groupDaily, groupFind, groupRecord, groupPatches, groupWork, groupStore, groupAgents} {
		fmt.Fprintf(&list, "   %s:\n", group)
		for _, command := range commands {
			if command.Category == group {
				fmt.Fprintf(&list, "     %-10s  %s\n", command.Name, command.Usage)
			}
		}
		list.WriteString("\n")
	}
	return "fieldnotes: {{.Usage}}\n\nUSAGE:\n   {{wrap .UsageText 3}}\n\nCOMMANDS:\n" + list.String() +
		`GLOBAL OPTIONS:{{template "visibleFlagCategoryTemplate" .}}`
}
