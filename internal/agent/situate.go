package agent

import (
	"context"
	"strconv"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// keepTo keeps the chat with the project in which it was started, while a command runs outside it.
func (event *Event) keepTo(project string) {
	if project != "" && !safefile.Within(project, event.Dir) {
		event.Dir = workspace.Expand(project, "")
	}
}

// situate adds to an event what the agent leaves out, but the chat's earlier events tell.
func (c chat) situate(event *Event) {
	if event.ShellKeepsFolder {
		c.followShell(event)
	}
	if event.HidesSubagents {
		c.followSubagents(event)
	}
}

// followShell starts the event's paths at the folder in which the last command left the shell.
func (c chat) followShell(event *Event) {
	const fact = "shell's folder"
	if dir, err := safefile.Read(c.path(fact)); err == nil && event.input != nil {
		event.input.locate(event, string(dir))
	}
	if event.Command != nil && event.Command.MovedTo != "" && event.input.Workdir == "" {
		c.forget(fact)
		_, _ = c.put(fact, []byte(event.Command.MovedTo)) // the chat's other facts are lost then too
	}
}

// followSubagents takes whatever happens while a subagent is at work for that subagent's doing.
func (c chat) followSubagents(event *Event) {
	const running = "subagent-"
	switch {
	case !event.Moment.concernsTool(): // one that was cancelled has had no event to end it
		for _, path := range c.files(running) {
			c.ws.Discard(path)
		}
	case event.Delegation != "" && event.Moment == BeforeTool:
		name := strconv.FormatInt(c.ws.Now().UnixNano(), 36)
		_, _ = c.ws.Claim(c.ctx, c.file(running+fileName(event.Delegation)), []byte(name))
	case event.Delegation != "":
		c.ws.Discard(c.file(running + fileName(event.Delegation)))
	default:
		for _, path := range c.files(running) {
			name, _ := safefile.Read(path) // it may just have ended
			event.Subagent += string(name)
		}
	}
}

// inWorktree is the fact that a chat has entered a git worktree, and holds its folder.
const inWorktree = "worktree"

// storeOf keeps a chat that has entered a git worktree with the store that its tools still use.
func storeOf(ctx context.Context, ws *workspace.Workspace, event Event) *workspace.Workspace {
	main := ws.MainCheckout()
	if main != nil && (event.EnteredWorktree != "" || openChat(ctx, main, event.Chat).knows(inWorktree)) {
		return main
	}
	return ws
}

// followWorktree keeps the plan in the git worktree that the chat has entered, also one that is drawn later.
func (r reactor) followWorktree() (err error) {
	if r.EnteredWorktree != "" || r.LeftWorktree {
		if left := r.chat.take(inWorktree); left != nil && r.plan != nil {
			err = r.plan.Leave(r.ctx, string(left))
		}
	}
	if r.EnteredWorktree != "" {
		_, _ = r.chat.put(inWorktree, []byte(r.EnteredWorktree)) // where nothing can be noted, no plan can move
	}
	if err != nil || r.plan == nil {
		return err
	}
	if worktree, _ := safefile.Read(r.chat.path(inWorktree)); len(worktree) > 0 {
		err = r.plan.Enter(r.ctx, string(worktree))
	}
	return err
}
