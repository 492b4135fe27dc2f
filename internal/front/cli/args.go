package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/text/plain"
)

// commandLine is a command line in the order that the library needs: it stops reading flags at
// the first word, while users put them anywhere.
type commandLine struct {
	path, flags, words []string
	// typed is the line as it was given, and name the word in it that was taken for a command.
	typed []string
	name  string
	// hint is for a line that may have been meant otherwise.
	hint string
}

func (l commandLine) argv() []string {
	if slices.Contains(l.flags, "--help") || slices.Contains(l.flags, "-h") {
		l.words = nil // the library would take them for a help topic
	}
	return slices.Concat([]string{"fieldnotes"}, l.path, l.flags, []string{"--"}, l.words)
}

// wantsJSON reports whether even an error must be a JSON object.
func (l commandLine) wantsJSON() bool {
	return slices.Contains(l.flags, "--json") || slices.Contains(l.flags, "--json=true") || slices.Equal(l.path, []string{"tool"})
}

// arrange sorts args. With an error it still returns the flags, for wantsJSON.
func arrange(app *cli.App, args []string) (commandLine, error) {
	line, err := sortArgs(app, args)
	if err == nil {
		err = line.doubt(app)
	}
	return line, err
}

func sortArgs(app *cli.App, args []string) (line commandLine, err error) {
	command, names, rest, firstWord := findCommand(app, args)
	line.typed = args
	if command != nil {
		line.name, line.path = names[0], append([]string{app.Command(names[0]).Name}, names[1:]...)
	}
	flags := slices.Concat(app.Flags, []cli.Flag{cli.HelpFlag, cli.VersionFlag})
	asksForHelp := firstWord == "" && (slices.Contains(args, "--help") || slices.Contains(args, "-h"))
	if len(names) == 1 && slices.Contains(searchWords, line.name) && !asksForHelp {
		line.hint = fmt.Sprintf("searching for these words; `fieldnotes %s --help` lists the commands", line.name)
		command, rest, firstWord = nil, args, line.name
	}
	if command == nil && firstWord != "" {
		command, line.name, line.path = app.Command("search"), "", []string{"search"}
	}
	if command != nil {
		flags = append(slices.Clone(command.Flags), cli.HelpFlag)
	}
	help := strings.Join(append([]string{"fieldnotes"}, line.path...), " ") + " --help"
	for i := 0; i < len(rest); i++ {
		arg := rest[i]
		flag, hasValue := lookUp(flags, arg)
		switch {
		case arg == "--":
			line.words = append(line.words, rest[i+1:]...)
			return line, err
		case flag == nil && looksLikeFlag(arg) && !slices.Equal(line.path, []string{"search"}) && err == nil:
			err = fmt.Errorf("there is no flag %s here; see `%s`, or put -- before text that starts with a dash", plain.Shorten(arg, 60), help)
		case flag == nil && slices.Equal(line.path, []string{"run"}):
			line.words = rest[i:] // from its name on, all is the other command's
			return line, err
		case flag == nil:
			line.words = append(line.words, arg)
		case hasValue || !takesValue(flag):
			line.flags = append(line.flags, arg)
		case i+1 < len(rest):
			i++
			line.flags = append(line.flags, arg+"="+rest[i])
		case err == nil:
			err = fmt.Errorf("%s needs a value; see `%s`", arg, help)
		}
	}
	return line, err
}

// findCommand returns the command that args name, those names as they were typed, and args without
// them. If they name none, it returns their first word.
func findCommand(app *cli.App, args []string) (command *cli.Command, path, rest []string, firstWord string) {
	choices := app.Commands
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return command, path, append(rest, args[i:]...), strings.Join(args[i+1:], " ")
		}
		if looksLikeFlag(arg) {
			rest = append(rest, arg)
			if i+1 < len(args) && wantsValue(app, command, arg) {
				i++
				rest = append(rest, args[i])
			}
			continue
		}
		at := slices.IndexFunc(choices, func(c *cli.Command) bool { return c.HasName(arg) })
		if at < 0 {
			return command, path, append(rest, args[i:]...), arg
		}
		command = choices[at]
		path, choices = append(path, arg), command.Subcommands
	}
	return command, path, rest, ""
}

// wantsValue reports whether arg is a flag that takes the next argument, in the command so far
// or in one that may yet follow.
func wantsValue(app *cli.App, command *cli.Command, arg string) bool {
	below := app.Commands
	if command != nil {
		if flag, hasValue := lookUp(command.Flags, arg); flag != nil {
			return !hasValue && takesValue(flag)
		}
		below = command.Subcommands
	}
	return slices.ContainsFunc(below, func(c *cli.Command) bool { return wantsValue(app, c, arg) })
}

func lookUp(flags []cli.Flag, arg string) (flag cli.Flag, hasValue bool) {
	spelled, _, hasValue := strings.Cut(arg, "=")
	for _, flag := range flags {
		for _, name := range flag.Names() {
			if spelled == "--"+name || (len(name) == 1 && spelled == "-"+name) {
				return flag, hasValue
			}
		}
	}
	return nil, false
}

func takesValue(flag cli.Flag) bool {
	described, ok := flag.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}

// looksLikeFlag is false for "-", "- item" and "-5".
func looksLikeFlag(arg string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return strings.HasPrefix(arg, "-") && name != "" && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z' && !strings.ContainsAny(name, " \n")
}
