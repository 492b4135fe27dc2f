package labelled

import (
	"slices"
	"strings"
)

// IsKeptAs reports whether a kept command, or a kept file and diff, is this step. Each command of a list is kept by itself.
func (s Step) IsKeptAs(command, file, diff string) bool {
	if s.Edit == "" {
		return command != "" && strings.Contains(s.Sh, command)
	}
	hasLine := func(sign, text string) bool {
		return slices.ContainsFunc(strings.Split(diff, "\n"), func(line string) bool {
			changed, found := strings.CutPrefix(line, sign)
			return found && slices.Contains(strings.Split(text, "\n"), changed)
		})
	}
	onlyRemoves := !strings.Contains("\n"+diff, "\n+") && hasLine("-", s.Old)
	return file == s.Edit && (diff == "" || hasLine("+", s.New) || onlyRemoves)
}
