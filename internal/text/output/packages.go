package output

import (
	"slices"
	"strings"
	"unicode"
)

// NamesPackage reports whether the words just before a name in a folded line call it a package.
// A path is the project's own.
func NamesPackage(line, name string) bool {
	const reach = 2
	before, _, found := strings.Cut(line, name)
	words := strings.FieldsFunc(before, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return found && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "/") &&
		hasAny(words[max(0, len(words)-reach):], "module package library crate gem dependency requirement distribution")
}

// IsLibrary recognises a library's file, and its name as a linker takes it.
func IsLibrary(name string) bool {
	return strings.HasPrefix(name, "-l") || strings.Contains(name, ".so") && strings.HasPrefix(name, "lib") ||
		strings.HasSuffix(name, ".dylib") || strings.HasSuffix(name, ".dll")
}

// ShowsInstall reports whether a line shows, after a prompt, a command that installs packages.
func ShowsInstall(line string) bool {
	return strings.HasPrefix(line, "$ ") && hasAny(strings.Fields(line), "install add get require")
}

func hasAny(words []string, wanted string) bool {
	return slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return slices.Contains(words, word) })
}
