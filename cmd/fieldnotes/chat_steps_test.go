package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// chat sends an agent's steps to Claude's hook.
type chat struct {
	*user
	id, dir string
	// hidden sends every command as Codex does, without its exit code.
	hidden bool
}

// hookReply is what the hook tells the agent, and the person.
type hookReply struct {
	HookSpecificOutput struct{ AdditionalContext string }
	SystemMessage      string
}

func (c chat) event(name, tool, keys string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":%s,"cwd":%s,"tool_name":%q,%s}`,
		name, quoted(c.id), quoted(c.dir), tool, keys)
}

func (c chat) send(event string) (reply hookReply) {
	c.Helper()
	out := c.run(event, "hook", map[bool]string{false: "claude", true: "codex"}[c.hidden && !strings.Contains(event, `"Edit"`)])
	if out.code != 0 || out.stderr != "" || out.stdout != "" && json.Unmarshal([]byte(out.stdout), &reply) != nil {
		c.Errorf("the hook gave %+v", out)
	}
	return reply
}

func (c chat) shellEvent(command string, exit int, output string) string {
	input := `"tool_input":{"command":` + quoted(command) + "},"
	if c.hidden {
		return c.event("PostToolUse", "Bash", input+`"tool_response":`+quoted(output))
	}
	if exit == 0 {
		return c.event("PostToolUse", "Bash", input+`"tool_response":{"stdout":`+quoted(output)+"}")
	}
	return c.event("PostToolUseFailure", "Bash", input+`"error":`+quoted(fmt.Sprintf("Exit code %d\n%s", exit, output)))
}

// ran returns what the agent is told after a command.
func (c chat) ran(command string, exit int, output string) string {
	c.Helper()
	return c.send(c.shellEvent(command, exit, output)).HookSpecificOutput.AdditionalContext
}

func (c chat) edited(file, before, after string) {
	c.Helper()
	c.send(c.event("PostToolUse", "Edit", fmt.Sprintf(`"tool_input":{"file_path":%s,"old_string":%s,"new_string":%s}`,
		quoted(c.dir+"/"+file), quoted(before), quoted(after))))
}

type keptStep struct{ Command, File, Diff string }

type keptFailure struct {
	ID, Command, State, Note string
	Lines                    []string
	Count                    int
	Steps, Tried             []keptStep
}

func (u *user) failures() []keptFailure {
	u.Helper()
	return result[struct{ Failures []keptFailure }](u, "", "failures", "list").Failures
}
