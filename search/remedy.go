package search

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// barsRemedy is restsOn for a kept failure. Its steps name one project's files and variables, which
// is no reason to hold them back elsewhere. Another package or library is another fault, and so is
// another port or version if the steps rest on it.
func (s *stance) barsRemedy(r renaming, askedLine string) bool {
	name := terms.Fold(r.noted.Base())
	if r.minor() || name == "" {
		return false
	}
	if output.IsLibrary(name) || output.NamesPackage(askedLine, terms.Fold(r.asked.Text)) {
		return true
	}
	installs := func(step string) bool { return output.ShowsInstall(step) && hasName(step, name, slackOf(name)) }
	return slices.ContainsFunc(strings.Split(s.ownWords(), "\n"), installs) ||
		isDigit(name[0]) && s.restsOn(r, askedLine)
}
