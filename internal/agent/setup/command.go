package setup

import (
	"strings"

	"fieldnotes/internal/text/plain"
)

// Runner is what an agent hands a hook's command to.
type Runner int

// The runners. All but the first are found only on Windows.
const (
	posixShell Runner = iota
	PowerShell
	// NamedPowerShell is for an agent that picks bash or PowerShell by what is installed, unless the hook names one.
	NamedPowerShell
	// NoShell is for an agent that splits the command at spaces outside quotes.
	NoShell
)

// neverFails ends a hook's command for an agent that would take a missing program's 127 for a refusal.
const neverFails = " || true"

// callOperator makes PowerShell run a quoted path, which it would otherwise print.
const callOperator = "& "

// powerShellQuotes doubles each character that would end a string in single quotes.
var powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// line returns the command that starts a program with exactly these words.
func (r Runner) line(words ...string) string {
	if r == posixShell {
		return plain.ShellLine(words...)
	}
	quoted, start := make([]string, len(words)), ""
	for i, word := range words {
		// Windows takes forward slashes, and with them most paths need no quotes in any shell.
		word = strings.ReplaceAll(word, `\`, "/")
		switch {
		case plain.ShellWord(word) == word && !strings.ContainsAny(word, ",@"):
			quoted[i] = word
		case r == NoShell:
			quoted[i] = `"` + word + `"` // no name on Windows has this character
		default:
			quoted[i], start = "'"+powerShellQuotes.Replace(word)+"'", callOperator
		}
	}
	return start + strings.Join(quoted, " ")
}

// shellFor returns the shell that a hook has to name, or "".
func (r Runner) shellFor(command string) string {
	if r == NamedPowerShell && strings.HasPrefix(command, callOperator) {
		return "powershell"
	}
	return ""
}

// asPOSIX words a hook's command, for whichever runner it was written, as a POSIX shell would have it.
func asPOSIX(command string) string {
	command, isPowerShell := strings.CutPrefix(strings.TrimSuffix(command, neverFails), callOperator)
	if isPowerShell {
		return strings.NewReplacer("''", `'\''`, "‘‘", "‘", "’’", "’", "‚‚", "‚", "‛‛", "‛").Replace(command)
	}
	return command
}
