package search

import (
	"slices"
	"strings"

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
	if isLibrary(name) || namesPackage(askedLine, terms.Fold(r.asked.Text)) {
		return true
	}
	installs := func(step string) bool {
		isInstall := strings.HasPrefix(step, "$ ") && hasAny(strings.Fields(step), "install add get require")
		return isInstall && hasName(step, name, slackOf(name))
	}
	return slices.ContainsFunc(strings.Split(s.ownWords(), "\n"), installs) ||
		isDigit(name[0]) && s.restsOn(r, askedLine)
}

func isLibrary(name string) bool {
	return strings.HasPrefix(name, "-l") || strings.Contains(name, ".so") && strings.HasPrefix(name, "lib") ||
		strings.HasSuffix(name, ".dylib") || strings.HasSuffix(name, ".dll")
}

// namesPackage reports whether the words just before a name call it a package. A relative path is the project's own.
func namesPackage(line, name string) bool {
	const reach = 2
	before, _, found := strings.Cut(line, name)
	words := strings.FieldsFunc(before, isNotWord)
	return found && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "/") &&
		hasAny(words[max(0, len(words)-reach):], "module package library crate gem dependency requirement distribution")
}

func hasAny(words []string, wanted string) bool {
	return slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return slices.Contains(words, word) })
}
