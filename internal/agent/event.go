package agent

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/shellwords"
)

// Moment is when in a chat an agent calls its hook.
type Moment int

// The moments. The zero Moment is one that does not concern us.
const (
	ChatStart Moment = iota + 1
	Prompt
	BeforeTool
	AfterTool
	Stop
)

func (m Moment) concernsTool() bool { return m == BeforeTool || m == AfterTool }

// Event is one call of a hook, the same for every agent.
type Event struct {
	Moment Moment
	// Name is the agent's own name for the event.
	Name string
	Chat string
	// Dir is the agent's working folder.
	Dir string
	// Subagent names the subagent that acts, if one does. It has a context of its own.
	Subagent string
	// Call tells one use of a tool from another, if the agent gives an id.
	Call string
	// NoContext says that the agent takes no context from the reply to this event.
	NoContext bool
	// Writes are the absolute paths that the tool writes.
	Writes []string
	// Command is nil unless the tool is the shell.
	Command *Command
}

// Command is a shell command, and after it has run its outcome.
type Command struct {
	Text, Dir string
	Output    string
	// Exit is nil if the status is unknown.
	Exit *int
	// Unfinished says that it is still running, or was stopped.
	Unfinished bool
}

// Reaction is the answer to an Event.
type Reaction struct {
	// Objection refuses a write or holds a stop.
	Objection string
	// Context is what the agent should know, in paragraphs.
	Context []string
}

// mayHaveFailed reports whether the output is worth a search.
func (c *Command) mayHaveFailed() bool {
	switch {
	case c == nil || c.Unfinished:
		return false
	case c.Exit != nil:
		return *c.Exit != 0
	}
	return !onlyShows(c.Text)
}

// onlyShows reports whether a script does no more than show or search files, so that an error in
// its output is one that it quotes.
func onlyShows(script string) bool {
	calls := slices.DeleteFunc(shellwords.Calls(script), func(words []string) bool {
		return isAmong(words[0], "cd pwd echo printf true")
	})
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(words []string) bool { return !shows(words) })
}

func shows(words []string) bool {
	switch words[0] {
	case "git":
		for len(words) > 2 && strings.HasPrefix(words[1], "-") {
			if isAmong(words[1], "-C -c") {
				words = words[1:]
			}
			words = words[1:]
		}
		return len(words) > 1 && isAmong(words[1], "show log diff grep blame status ls-files")
	case "fieldnotes":
		return checkedBox(words) == ""
	}
	return isAmong(words[0], "cat bat tac zcat less more head tail nl sed awk cut sort uniq tr wc jq diff strings grep egrep fgrep zgrep rg ag ack find fd ls tree stat file")
}

// checkedBox returns the BOX of `fieldnotes canvas check BOX`, or "".
func checkedBox(words []string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isAmong(word, "--json --") })
	for i := 1; i+2 < len(words) && words[0] == "fieldnotes"; i++ {
		if isAmong(words[i], "canvas plan-canvas") && words[i+1] == "check" {
			return words[i+2]
		}
	}
	return ""
}

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func (r Reaction) text() string { return strings.Join(r.Context, "\n\n") }
