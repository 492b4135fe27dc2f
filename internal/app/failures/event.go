// Package failures keeps the failures of commands, and what was done before they passed. It works
// on the files alone; package app adds the search for a note or a remedy.
package failures

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

// Witness is who saw an event.
type Witness int

// The witnesses. Run and Shell cannot see an editor, so they ask git what has changed.
const (
	Hook Witness = iota
	Run
	Shell
	Transcript
)

// ShellVariable holds, in a watched shell, the Chat of its events.
const ShellVariable = "FIELDNOTES_SHELL_ID"

// Event is a command that has ended, or else edits of files. Nothing in it needs to be masked.
type Event struct {
	By Witness
	// Chat is the agent's own id of the chat, or an id of the shell.
	Chat string
	// Call is the agent's id of the tool call, if it has one.
	Call string
	// At is when it ended; zero means now. Started, if known, tells the files that the command wrote
	// from those that were edited before it.
	At, Started time.Time
	// Dir is the absolute working folder.
	Dir string

	Command string
	// Output must not have been cut within a line, since half a secret is not recognised.
	Output string
	// Exit is nil if the status is unknown.
	Exit *int

	Edits []Edit
}

// Edit is a change to a file. It has a Diff, or else a passage as it was and as it is.
type Edit struct {
	// File is absolute, or starts at the event's Dir.
	File           string
	Diff, Old, New string
}

// Outcome is what an event came to.
type Outcome struct {
	// ID is that of the failure, if the command failed and that was kept.
	ID string
	// Notice tells the person, with the very first failure, that failures are kept.
	Notice string
	// Ask is a line that asks for a note on a failure that has just passed.
	Ask string
}

// digest stands for texts in a file's name, or where they need only be recognised.
func digest(texts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}

func (e Event) asksGit() bool { return e.By == Run || e.By == Shell }

// trailName keeps what a transcript tells apart from what a hook saw in the same chat. Each `run` may
// have another parent, so there the folder stands for the shell.
func (e Event) trailName() string {
	switch e.By {
	case Run:
		return digest("run", e.Dir)
	case Transcript:
		return digest("transcript", e.Chat)
	}
	return digest(e.Chat)
}
