package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/shellwords"
	"fieldnotes/internal/store"
)

// payload is an event as the agents send it. What differs from tool to tool is read once the tool is known.
type payload struct {
	Name     string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Dir      string          `json:"cwd"`
	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`

	// Claude's, and the first Codex's too.
	Call        string `json:"tool_use_id"`
	Subagent    string `json:"agent_id"`
	Error       string `json:"error"`
	Interrupted bool   `json:"is_interrupt"`

	// Hermes's.
	Extra struct {
		FirstTurn bool            `json:"is_first_turn"`
		Call      string          `json:"tool_call_id"`
		Result    json.RawMessage `json:"result"`
	} `json:"extra"`
}

// toolInput holds the arguments of every agent's shell and write tools.
type toolInput struct {
	Command      script `json:"command"`
	Patch        string `json:"patch"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	DirPath      string `json:"dir_path"`
	Workdir      string `json:"workdir"`

	RunInBackground bool `json:"run_in_background"`
	IsBackground    bool `json:"is_background"`
	Background      bool `json:"background"`
}

// script is a command, given as text or as a list of words.
type script string

func (s *script) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, &words) != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	if *s = script(plain.ShellLine(words...)); len(words) == 3 && (words[1] == "-c" || words[1] == "-lc") {
		*s = script(words[2])
	}
	return nil
}

// describe fills in what the event's tool does, given the names of the agent's shell and write tools.
func (p payload) describe(event *app.Event, shell string, writers ...string) error {
	known := p.Tool == shell || slices.Contains(writers, p.Tool)
	if !known || (event.Moment != app.BeforeTool && event.Moment != app.AfterTool) {
		return nil
	}
	var in toolInput
	if err := jsonio.Decode(p.Input, &in); err != nil {
		return fmt.Errorf("the tool_input of %s cannot be read: %w", p.Tool, err)
	}
	dir := store.Expand(cmp.Or(in.DirPath, in.Workdir, "."), p.Dir)
	paths := append(patchedFiles(in.Patch), in.FilePath, in.NotebookPath, in.Path)
	if p.Tool == shell {
		event.Command = &app.Command{Text: string(in.Command), Dir: dir, Unfinished: in.RunInBackground || in.IsBackground || in.Background}
	}
	if before, _, found := strings.Cut(string(in.Command), "apply_patch"); p.Tool != shell || (found && appliesPatch(string(in.Command))) {
		paths = append(paths, patchedFiles(string(in.Command))...)
		if moved, ok := strings.CutPrefix(strings.TrimSpace(before), "cd "); ok && strings.HasSuffix(moved, "&&") {
			dir = store.Expand(strings.Trim(moved, `&"' `), dir)
		}
	}
	for _, path := range paths {
		if path != "" {
			event.Writes = append(event.Writes, store.Expand(path, dir))
		}
	}
	return nil
}

// appliesPatch tells a script that calls apply_patch from one that mentions it. One that cannot be read may.
func appliesPatch(script string) bool {
	calls := shellwords.Calls(script)
	return calls == nil || slices.ContainsFunc(calls, func(words []string) bool { return words[0] == "apply_patch" })
}

// patchedFiles returns the files that a patch in Codex's format names.
func patchedFiles(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, found := strings.CutPrefix(line, header); found {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// finished returns the event's command if it has run in the foreground, or else nil.
func finished(event app.Event) *app.Command {
	if event.Moment != app.AfterTool || event.Command == nil || event.Command.Unfinished {
		return nil
	}
	return event.Command
}

// reply has every key that any agent reads. Codex fails on one that it does not expect.
type reply struct {
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Context  string   `json:"context,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

func paragraphs(reaction app.Reaction) string { return strings.Join(reaction.Context, "\n\n") }
