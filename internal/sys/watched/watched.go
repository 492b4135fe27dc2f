// Package watched runs a person's bash, zsh or fish so that each command's output can be looked at.
//
// A line at the top of the first start-up file starts the watcher. That starts the shell once more
// on a pseudo-terminal, with the very arguments and environment that the first one was given. In the
// second shell the same line installs hooks, and the start-up files go on as they always did.
//
// The watcher relays the terminal, and holds the last command's output in memory. The hooks mark
// where that output starts and ends, and then wait for the watcher's response. If there may be
// something to say, the shell starts a reporter, which asks the watcher for the command. The
// reporter so has the shell's folder and variables, the prompt waits for it, and its crash harms
// nothing. Other commands that follow a failure may be its remedy: for them the watcher starts the
// reporter, and the prompt does not wait. A reporter leaves a list of files, the patched ones, and is
// also started after a command that changes one.
package watched

import (
	"slices"
	"strings"

	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/text/shellwords"
)

// IDVariable names a watched shell to its commands: it is the path of the watcher's folder.
const IDVariable = "FIELDNOTES_SHELL_ID"

// Command is a command that has ended in a watched shell.
type Command struct {
	Line, Dir string
	Exit      int
	terminal.Recording
}

// Interactive reports whether the output may hold what a person typed, or was shown in a
// conversation with the program. Such output is never kept.
func (c Command) Interactive() bool { return c.Typed || c.FullScreen }

// Remote reports whether the command may show what is on another machine or in a database.
func (c Command) Remote() bool {
	return c.calls("ssh", "mosh", "telnet", "psql", "mysql", "mariadb", "sqlite3", "redis-cli")
}

// Foreign reports whether the output is not the command's own to answer for: fg resumes another
// command, fieldnotes looks after its own, and exit only passes a code on.
func (c Command) Foreign() bool {
	return c.calls("fg", "fieldnotes") || strings.HasPrefix(c.Line, "%") || strings.HasPrefix(c.Line+" ", "exit ")
}

func (c Command) calls(programs ...string) bool {
	return slices.ContainsFunc(shellwords.Calls(c.Line), func(words []string) bool {
		return slices.Contains(programs, words[0])
	})
}

// resembles reports whether two command lines share a program and its first argument. It may be
// true of different commands, and is never false of one that is run again.
func resembles(line, other string) bool {
	heads := func(line string) (heads []string) {
		for _, words := range shellwords.Calls(line) {
			heads = append(heads, strings.Join(words[:min(2, len(words))], " "))
		}
		return append(heads, strings.TrimSpace(line))
	}
	others := heads(other)
	return slices.ContainsFunc(heads(line), func(head string) bool { return slices.Contains(others, head) })
}

// Steps are the words that start this program for each of its parts.
type Steps struct {
	// Watcher calls TakeOver, and Reporter calls Ended, with the words that are added to them.
	Watcher, Reporter []string
}

// Status is what came of trying a person's shell.
type Status struct {
	// Shell is the program that new terminals start.
	Shell   string `json:"shell"`
	Watched bool   `json:"watched"`
	// Problem says why it is not, and what to do.
	Problem string `json:"problem,omitempty"`
}
