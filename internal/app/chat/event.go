// Package chat decides what happens when a command ends or a file is written, and remembers what each
// chat has been told. A terminal counts as a chat. Hooks enter by React, `run` and the watched shell by
// AfterStep, which React calls too, and past chats by Learn.
package chat

import (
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

// ConcernsTool reports whether the moment is before or after the use of a tool.
func (m Moment) ConcernsTool() bool { return m == BeforeTool || m == AfterTool }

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
	// Relocate is set if a cd holds for the agent's later tools, and Dir does not follow it. It makes the
	// event's relative paths start at dir.
	Relocate func(event *Event, dir string)
	// EnteredWorktree is the git worktree into which the tool has moved the chat. LeftWorktree says that it is back.
	EnteredWorktree string
	LeftWorktree    bool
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

// Step returns what the event tells of a command that has ended, or of edits that were made.
func (e Event) Step() (step failures.Event, ok bool) {
	step = failures.Event{By: failures.Hook, Chat: e.Chat, Call: e.Call, Dir: e.Dir, Edits: e.Edits}
	if c := e.Finished(); c != nil && e.Edits == nil {
		step.Dir, step.Command, step.Output, step.Exit = c.Dir, c.Text, c.Output, c.Exit
	}
	return step, e.Moment == AfterTool && (step.Command != "" || step.Edits != nil)
}

// Finished returns the event's command if it has run in the foreground, or else nil.
func (e Event) Finished() *Command {
	if e.Moment != AfterTool || e.Command == nil || e.Command.Unfinished {
		return nil
	}
	return e.Command
}

// IsSilent reports whether there is nothing to reply.
func (r Reaction) IsSilent() bool { return r.Objection == "" && len(r.Context) == 0 && r.Notice == "" }
