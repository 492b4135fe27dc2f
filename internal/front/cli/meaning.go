package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// A line may be a command, a slip for one, or words to search for. This file tells them apart, and tells
// the user of the other reading.

// searchWords name groups of commands, but are a search unless one of the group's commands follows.
var searchWords = []string{"note", "failures", "patch"}

// doubt refuses a line that is probably a slip, and gives a hint to one that may be.
func (l *commandLine) doubt(app *cli.App) error {
	if l.name == "notes" && len(l.path) == 1 {
		return l.doubtNotes(app)
	}
	if l.name != "" || len(l.words) == 0 || l.words[0] == "" || slices.Contains(l.typed, "--") {
		return nil
	}
	meant := nearCommand(app, l.words[0])
	switch {
	case meant == nil:
	case l.isSlipFor(meant):
		return fmt.Errorf("there is no command %q; did you mean `fieldnotes %s`? To search, use `%s`",
			l.words[0], meant.Name, l.asSearch())
	case !isCommonWord(l.words[0]):
		l.hint = fmt.Sprintf("searching for these words; if you meant a command, it is `fieldnotes %s`", meant.Name)
	}
	return nil
}

// doubtNotes is for `notes`, which is `review`, and is easily typed for `note` or `list`.
func (l *commandLine) doubtNotes(app *cli.App) error {
	if len(l.words) > 1 && app.Command("note").Command(l.words[0]) != nil {
		l.name = "" // it is no search either
		return fmt.Errorf("`notes` is another name for `review`, so nothing was changed; did you mean `fieldnotes note %s`?",
			plain.ShellLine(l.words...))
	}
	if len(l.words) == 0 && len(l.flags) == 0 {
		l.hint = "`notes` is another name for `review`; `fieldnotes list` lists your notes"
	}
	return nil
}

// nearCommand returns the command whose name word nearly is, or nil.
func nearCommand(app *cli.App, word string) *cli.Command {
	word = strings.ToLower(word)
	if slices.Contains(searchWords, word) {
		return nil
	}
	for _, command := range app.Commands {
		if slices.Contains(searchWords, command.Name) {
			continue
		}
		// Only programs call these two, and "tcp", "scp" and "look" are things to search for.
		typed := command.Name != "mcp" && command.Name != "hook"
		for _, name := range command.Names() {
			if word == name || (typed && len(name) > 2 && plain.OneEditApart(word, name)) {
				return command
			}
		}
	}
	return nil
}

// isSlipFor reports whether what follows the first word is more like a command's arguments than a phrase.
// A search exits 0, so a mistyped `check` must not become one.
func (l commandLine) isSlipFor(meant *cli.Command) bool {
	rest := l.words[1:]
	isItsFlag := func(word string) bool {
		flag, _ := lookUp(meant.Flags, word)
		return flag != nil
	}
	switch {
	case len(rest) == 0, meant.Command(rest[0]) != nil, slices.ContainsFunc(rest, isItsFlag):
		return true
	case meant.ArgsUsage == "", isCommonWord(l.words[0]):
		return false
	}
	return len(rest) == 1 || strings.Contains(meant.ArgsUsage, "=") && strings.Contains(rest[1], "=")
}

// isCommonWord is true of "too" and "exit", which people mean as they typed them.
func isCommonWord(word string) bool {
	analyzer := terms.New()
	tokens := analyzer.Tokens(nil, word)
	return len(tokens) == 1 && analyzer.Commonness(tokens[0].Term) != terms.Specific
}

// otherReading shows the search, after a command has failed whose line may have been a phrase: `import error`.
func (l commandLine) otherReading(failure error) string {
	if l.name == "" || len(l.path) > 1 || l.name == "search" || len(l.words) == 0 || errors.Is(failure, fault.ErrBug) {
		return ""
	}
	for _, given := range l.flags {
		if flag, _ := lookUp(globalFlags(), given); flag == nil {
			return ""
		}
	}
	isIDOrPath := strings.ContainsFunc(strings.Join(l.words, " "), func(r rune) bool {
		return !unicode.IsLetter(r) && !strings.ContainsRune(" :,'", r)
	})
	if isIDOrPath && !errors.Is(failure, errUsage) {
		return ""
	}
	return fmt.Sprintf("%q was taken for a command; to search for these words, use `%s`", l.name, l.asSearch())
}

func (l commandLine) asSearch() string { return "fieldnotes search " + plain.ShellLine(l.typed...) }
