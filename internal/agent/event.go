package agent

import (
	"slices"
	"strings"

	"fieldnotes/internal/app/failures"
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
	// Edits are what it writes there, as far as its input tells.
	Edits []failures.Edit
	// Command is nil unless the tool is the shell.
	Command *Command
	// Delegation is the task of the subagent that the tool starts, if it starts one.
	Delegation string
	// HidesSubagents says that the agent does not mark a subagent's events.
	HidesSubagents bool
	// ShellKeepsFolder says that a cd holds for the agent's later tools, and that Dir does not follow it.
	ShellKeepsFolder bool
	// EnteredWorktree is the git worktree into which the tool has moved the chat. LeftWorktree says that it is back.
	EnteredWorktree string
	LeftWorktree    bool

	// input is nil unless the tool is the shell or writes.
	input *toolInput
}

// Command is a shell command, and after it has run its outcome.
type Command struct {
	Text, Dir string
	Output    string
	// Exit is nil if the status is unknown.
	Exit *int
	// Unfinished says that it is still running, or was stopped.
	Unfinished bool
	// MovedTo is the folder in which it left the shell, if the agent tells of a change.
	MovedTo string
}

// Reaction is the answer to an Event.
type Reaction struct {
	// Objection refuses a write or holds a stop.
	Objection string
	// Context is what the agent should know, in paragraphs.
	Context []string
	// Notice is for the person, where the agent can pass one on.
	Notice string
}

// observed returns what the event tells of a command that has ended, or of edits that were made.
func (e Event) observed() (seen failures.Event, ok bool) {
	seen = failures.Event{By: failures.Hook, Chat: e.Chat, Call: e.Call, Dir: e.Dir, Edits: e.Edits}
	if c := e.finished(); c != nil && e.Edits == nil {
		seen.Dir, seen.Command, seen.Output, seen.Exit = c.Dir, c.Text, c.Output, c.Exit
	}
	return seen, e.Moment == AfterTool && (seen.Command != "" || seen.Edits != nil)
}

// checkedBox returns the BOX of `fieldnotes canvas check BOX`, or "".
func checkedBox(words []string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isAmong(word, "--json --") })
	for i := 1; i+2 < len(words) && words[0] == "fieldnotes"; i++ {
		if isAmong(words[i], "canvas plan-canvas") && words[i+1] == "check" {
			return boxAmong(words[i+2:])
		}
	}
	return ""
}

// boxAmong skips the --session with which canvas_next words a check.
func boxAmong(args []string) string {
	if len(args) > 2 && args[0] == "--session" {
		return args[2]
	}
	return args[0]
}

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func (r Reaction) text() string { return strings.Join(r.Context, "\n\n") }
