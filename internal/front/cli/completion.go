package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/text/plain"
)

func completionCommand(program Program) *cli.Command {
	return &cli.Command{
		Name: "completion", Category: groupStore, ArgsUsage: "bash|zsh|fish",
		Usage: "print the script with which Tab completes commands and flags",
		Description: "In ~/.bashrc:                  eval \"$(fieldnotes completion bash)\"\n" +
			"In ~/.zshrc, after compinit:   eval \"$(fieldnotes completion zsh)\"\n" +
			"In fish's config.fish:         fieldnotes completion fish | source",
		Action: storeless(oneWord, func(c *call) error {
			result := struct {
				Script string `json:"script"`
			}{Completion(Describe(program), c.word(0))}
			if result.Script == "" {
				return plain.Allowed("shell", c.word(0), slices.Sorted(maps.Keys(dialects())))
			}
			return c.show(result, nil, func(p *printer) { p.block("", "", strings.TrimSuffix(result.Script, "\n")) })
		}),
	}
}

// dialect is how a shell spells the parts of a completion script. The scripts are static, so
// that pressing Tab never runs the program.
type dialect struct {
	// step takes what has been typed and a word, and the command that they lead to.
	step string
	// offer takes a command, its words and its flags.
	offer string
	// frame takes the steps, the offers and the flags of every command.
	frame string
}

const posixFrame = `_fieldnotes_offer() {
  local current=$1 at='' word flags
  shift
  for word in "$@"; do
    case "$at/$word" in
%s    esac
  done
  case "$at" in
%s  esac
  case "$current" in -*) offered="$flags %s --help" ;; esac
}
`

const posixStep, posixOffer = "      '%s/%s') at='%s' ;;\n", "    '%s') offered='%s' flags='%s' ;;\n"

func dialects() map[string]dialect { return map[string]dialect{"bash": bash, "zsh": zsh, "fish": fish} }

var (
	bash = dialect{posixStep, posixOffer, posixFrame + `_fieldnotes() {
  local offered current=${COMP_WORDS[COMP_CWORD]}
  _fieldnotes_offer "$current" "${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o default -F _fieldnotes fieldnotes
`}
	zsh = dialect{posixStep, posixOffer, "#compdef fieldnotes\n" + posixFrame + `_fieldnotes() {
  local offered
  _fieldnotes_offer "$words[CURRENT]" "${(@)words[2,CURRENT-1]}"
  compadd -- ${=offered} || _files
}
# Loaded from fpath, this file is itself the first call.
if [[ $funcstack[1] == _fieldnotes ]]; then _fieldnotes; else compdef _fieldnotes fieldnotes; fi
`}
	fish = dialect{"      case '%s/%s'; set at '%s'\n", "    case '%s'; set offered %s; set flags %s\n", `function __fieldnotes_offer
  set -l at ''; set -l offered; set -l flags
  for word in (commandline -opc)[2..]
    switch "$at/$word"
%s    end
  end
  switch "$at"
%s  end
  string match -q -- '-*' (commandline -ct); and set offered $flags %s --help
  string join -- \n $offered
end
complete -c fieldnotes -a '(__fieldnotes_offer)'
`}
)

// Completion returns the completion script for a shell, or "" for one that has none.
func Completion(app *cli.App, shell string) string {
	d, known := dialects()[shell]
	if !known {
		return ""
	}
	var steps, offers strings.Builder
	add := func(path string, below []*cli.Command, flags []cli.Flag, arguments string) {
		var words []string
		for _, c := range below {
			if c.Hidden {
				continue
			}
			words = append(words, c.Name)
			for _, name := range c.Names() {
				fmt.Fprintf(&steps, d.step, path, name, strings.TrimSpace(path+" "+c.Name))
			}
		}
		// Arguments such as "on | off" are a choice of words; placeholders are in capitals.
		if strings.Contains(arguments, "|") && arguments == strings.ToLower(arguments) {
			words = append(words, strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune("[| ]", r) })...)
		}
		fmt.Fprintf(&offers, d.offer, path, strings.Join(words, " "), flagNames(flags))
	}
	add("", app.Commands, []cli.Flag{cli.VersionFlag}, "")
	EachCommand(app.Commands, "", func(path string, c *cli.Command) {
		add(path, c.Subcommands, c.VisibleFlags(), c.ArgsUsage)
	})
	return fmt.Sprintf(d.frame, &steps, &offers, flagNames(app.Flags))
}

func flagNames(flags []cli.Flag) string {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = "--" + flag.Names()[0]
	}
	return strings.Join(names, " ")
}

// EachCommand visits a command before those below it. Its path is its name after theirs above it.
func EachCommand(commands []*cli.Command, above string, visit func(path string, c *cli.Command)) {
	for _, c := range commands {
		if !c.Hidden {
			visit(above+c.Name, c)
			EachCommand(c.Subcommands, above+c.Name+" ", visit)
		}
	}
}
