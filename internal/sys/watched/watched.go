// Package watched runs a person's bash or zsh so that each command's output can be looked at.
//
// Three parties share the work. The watcher relays the terminal, and holds the last command's
// output in memory. Hooks in the shell mark where that output starts and ends. After a command
// they start a reporter, which asks the watcher for the output. The reporter is the shell's child,
// so it has the shell's folder and variables, the prompt waits for it, and its crash harms nothing.
package watched

import (
	"slices"
	"strings"

	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/text/shellwords"
)

// IDVariable names a watched shell to its commands: its process id, a dash and the time of its start.
const IDVariable = "FIELDNOTES_SHELL_ID"

// Shells are the shells that can be watched.
var Shells = []string{"bash", "zsh"}

// Command is a command that has ended in a watched shell.
type Command struct {
	Line, Dir string
	Exit      int
	terminal.Recording
}

// Interactive reports whether the output may hold what a person typed, or was shown in a
// conversation with the program. Such output is never kept.
func (c Command) Interactive() bool {
	// Sudo asks for each key on behalf of whatever it runs.
	return c.Typed || c.FullScreen || (c.Raw && !strings.HasPrefix(c.Line, "sudo "))
}

// Remote reports whether the command may show what is on another machine or in a database.
func (c Command) Remote() bool {
	return c.calls("ssh", "mosh", "telnet", "psql", "mysql", "mariadb", "sqlite3", "redis-cli")
}

// Foreign reports whether the output is not the command's own to answer for: fg resumes another
// command, and fieldnotes looks after its own.
func (c Command) Foreign() bool {
	return c.calls("fg", "fieldnotes") || strings.HasPrefix(c.Line, "%")
}

func (c Command) calls(programs ...string) bool {
	return slices.ContainsFunc(shellwords.Calls(c.Line), func(words []string) bool {
		return slices.Contains(programs, words[0])
	})
}

// Shell is a shell to be watched.
type Shell struct {
	// Name is one of Shells, and Program its path.
	Name, Program string
	Login         bool
	// StartupFile is what bash reads in place of ~/.bashrc, if anything.
	StartupFile string
	// Replaces says that it stands in for the shell that started us, and is not nested in it.
	Replaces bool
	// Reporter starts a process that calls Ended. The socket and the exit code are added to it.
	Reporter []string
}
