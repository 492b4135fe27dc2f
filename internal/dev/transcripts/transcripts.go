// Package transcripts writes chats as each coding agent keeps them, for tests and benchmarks.
package transcripts

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"fieldnotes/internal/dev/labelled"
)

// Agents are those whose transcripts can be written.
var Agents = []string{"claude", "codex", "gemini"}

// Chat is one chat. Each of its methods returns the next lines of its transcript.
type Chat struct {
	Agent, ID, Dir string
	// At is the time of the last record.
	At time.Time
	// Injected, if set, is what a hook adds after each command.
	Injected string
	calls    int
}

// object is as loose as the formats, which are other people's.
type object = map[string]any

// Path is where the agent keeps the transcript, below the home folder.
func (c *Chat) Path() string {
	switch c.Agent {
	case "claude":
		return path.Join(".claude/projects", strings.ReplaceAll(c.Dir, "/", "-"), c.ID+".jsonl")
	case "codex":
		return ".codex/sessions/2026/01/02/rollout-" + c.ID + ".jsonl"
	}
	return path.Join(".gemini/tmp", path.Base(c.Dir), "chats/session-"+c.ID+".jsonl")
}

// Call is the id of the latest call of a tool.
func (c *Chat) Call() string { return fmt.Sprintf("call_%s_%04d", c.ID, c.calls) }

func (c *Chat) line(record object) string {
	c.At = c.At.Add(time.Second)
	record["timestamp"] = c.At.UTC().Format("2006-01-02T15:04:05.000Z")
	if c.Agent == "claude" {
		record["sessionId"], record["cwd"], record["version"], record["isSidechain"] = c.ID, c.Dir, "2.1.358", false
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(record) // it holds only plain values
	return text.String()
}

// Start returns the header.
func (c *Chat) Start() string {
	switch c.Agent {
	case "claude":
		return c.line(object{"type": "user", "message": object{"role": "user", "content": "Make it pass."}})
	case "codex":
		return c.line(object{"type": "session_meta", "payload": object{"id": c.ID, "cwd": c.Dir}})
	}
	return c.line(object{"sessionId": c.ID, "projectHash": "5f1d", "kind": "main"})
}

// Say is the model's prose.
func (c *Chat) Say(text string) string {
	switch c.Agent {
	case "claude":
		return c.claude("assistant", object{"type": "text", "text": text}, nil)
	case "codex":
		return c.line(object{"type": "response_item", "payload": object{
			"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": text}},
		}})
	}
	return c.line(object{"id": c.Call(), "type": "gemini", "content": text})
}

// Read is a look at a file.
func (c *Chat) Read(file, content string) string {
	c.calls++
	switch c.Agent {
	case "claude":
		return c.claudeCall("Read", object{"file_path": file}, content, false,
			object{"file": object{"content": content}})
	case "codex":
		return c.Step(labelled.Step{Sh: "cat " + file, Output: content})
	}
	return c.geminiCall("read_file", object{"file_path": file}, content, "")
}

// Step is a command or an edit.
func (c *Chat) Step(s labelled.Step) string {
	c.calls++
	edit := object{"file_path": path.Join(c.Dir, s.Edit), "old_string": s.Old, "new_string": s.New}
	switch {
	case c.Agent == "codex":
		return c.codexStep(s)
	case c.Agent == "claude" && s.Edit != "":
		return c.claudeCall("Edit", edit, "The file has been updated.", false, object{"userModified": false})
	case c.Agent == "claude":
		text, details := s.Output, any(object{"stdout": s.Output, "stderr": "", "interrupted": false})
		if s.Exit != 0 {
			text = fmt.Sprintf("Exit code %d\n%s", s.Exit, s.Output)
			details = "Error: " + text
		}
		lines := c.claudeCall("Bash", object{"command": s.Sh}, text+c.wrapped("system-reminder"), s.Exit != 0, details)
		if c.Injected != "" {
			lines += c.line(object{"type": "attachment", "attachment": object{"content": []string{c.Injected}}})
		}
		return lines
	case s.Edit != "":
		return c.geminiCall("replace", edit, "Successfully modified file.", "")
	}
	text := "<untrusted_context>\nOutput: " + s.Output
	if s.Exit != 0 {
		text += fmt.Sprintf("\nExit Code: %d", s.Exit)
	}
	text += "\nProcess Group PGID: 71\n</untrusted_context>" + c.wrapped("hook_context")
	return c.geminiCall("run_shell_command", object{"command": s.Sh}, text, s.Output)
}

func (c *Chat) wrapped(tag string) string {
	if c.Injected == "" {
		return ""
	}
	return fmt.Sprintf("\n\n<%s>%s</%[1]s>", tag, c.Injected)
}

func (c *Chat) claude(role string, block object, details any) string {
	record := object{"type": role, "message": object{"role": role, "content": []object{block}}}
	if details != nil {
		record["toolUseResult"] = details
	}
	return c.line(record)
}

func (c *Chat) claudeCall(tool string, input object, text string, failed bool, details any) string {
	return c.claude("assistant", object{"type": "tool_use", "id": c.Call(), "name": tool, "input": input}, nil) +
		c.claude("user", object{"type": "tool_result", "tool_use_id": c.Call(), "content": text, "is_error": failed},
			details)
}

func (c *Chat) codexStep(s labelled.Step) string {
	item := object{
		"type": "CommandExecution", "id": c.Call(), "command": []string{"/bin/bash", "-lc", s.Sh}, "status": "completed",
		"cwd": (&url.URL{Scheme: "file", Path: c.Dir}).String(), "exit_code": s.Exit, "aggregated_output": s.Output,
	}
	if s.Edit != "" {
		signed := func(sign, text string) string { return sign + strings.ReplaceAll(text, "\n", "\n"+sign) + "\n" }
		change := object{"type": "update", "unified_diff": "@@ -1 +1 @@\n" + signed("-", s.Old) + signed("+", s.New)}
		changes := object{path.Join(c.Dir, s.Edit): change}
		item = object{"type": "FileChange", "id": c.Call(), "status": "completed", "changes": changes}
	}
	told := object{"type": "function_call_output", "call_id": c.Call(), "output": s.Output + c.Injected}
	return c.line(object{"type": "event_msg", "payload": object{"type": "item_completed", "item": item}}) +
		c.line(object{"type": "response_item", "payload": told})
}

// geminiCall writes the message twice, as Gemini does when it adds the count of tokens.
func (c *Chat) geminiCall(tool string, args object, text, shown string) string {
	call := object{
		"id": c.Call(), "name": tool, "args": args, "status": "success", "resultDisplay": shown, "timestamp": c.At,
		"result": []object{{"functionResponse": object{"id": c.Call(), "name": tool,
			"response": object{"output": text}}}},
	}
	message := object{"id": c.Call(), "type": "gemini", "content": "", "toolCalls": []object{call}}
	return c.line(message) + c.line(object{"$set": object{"lastUpdated": c.At}}) + c.line(message)
}
