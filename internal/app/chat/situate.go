package chat

import (
	"context"
	"strconv"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// situate adds to an event what the agent leaves out, but the chat's earlier events tell.
func (m memory) situate(event *Event) {
	if event.Relocate != nil {
		m.followShell(event)
	}
	if event.HidesSubagents {
		m.followSubagents(event)
	}
}

// followShell starts the event's paths at the folder in which the last command left the shell.
func (m memory) followShell(event *Event) {
	const fact = "shell's folder"
	if dir, err := safefile.Read(m.path(fact)); err == nil {
		event.Relocate(event, string(dir))
	}
	if event.Command != nil && event.Command.MovedTo != "" {
		m.forget(fact)
		_, _ = m.put(fact, []byte(event.Command.MovedTo)) // the chat's other facts are lost then too
	}
}

// followSubagents takes whatever happens while a subagent is at work for that subagent's doing.
func (m memory) followSubagents(event *Event) {
	const running = "subagent-"
	switch {
	case !event.Moment.ConcernsTool(): // one that was cancelled has had no event to end it
		for _, path := range m.files(running) {
			m.ws.Discard(path)
		}
	case event.Delegation != "" && event.Moment == BeforeTool:
		name := strconv.FormatInt(m.ws.Now().UnixNano(), 36)
		_, _ = m.ws.Claim(m.ctx, m.file(running+fileName(event.Delegation)), []byte(name))
	case event.Delegation != "":
		m.ws.Discard(m.file(running + fileName(event.Delegation)))
	default:
		for _, path := range m.files(running) {
			name, _ := safefile.Read(path) // it may just have ended
			event.Subagent += string(name)
		}
	}
}

// inWorktree is the fact that a chat has entered a git worktree, and holds its folder.
const inWorktree = "worktree"

// StoreOf keeps a chat that has entered a git worktree with the store that its tools still use.
func StoreOf(ctx context.Context, ws *workspace.Workspace, event Event) *workspace.Workspace {
	main := ws.Stores().MainCheckout()
	if main != nil && (event.EnteredWorktree != "" || memoryOf(ctx, main, event.Chat).knows(inWorktree)) {
		return main
	}
	return ws
}

// followWorktree keeps the plan in the git worktree that the chat has entered, also one that is drawn later.
func (r reactor) followWorktree() (err error) {
	if r.EnteredWorktree != "" || r.LeftWorktree {
		if left := r.memory.take(inWorktree); left != nil && r.plan != nil {
			err = r.plan.Leave(r.ctx, string(left))
		}
	}
	if r.EnteredWorktree != "" {
		_, _ = r.memory.put(inWorktree, []byte(r.EnteredWorktree)) // where nothing can be noted, no plan can move
	}
	if err != nil || r.plan == nil {
		return err
	}
	if worktree, _ := safefile.Read(r.memory.path(inWorktree)); len(worktree) > 0 {
		err = r.plan.Enter(r.ctx, string(worktree))
	}
	return err
}
