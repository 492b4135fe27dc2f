package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/shellwords"
	"fieldnotes/internal/workspace"
)

// payload is an event as one agent sends it: a struct that embeds commonKeys.
type payload interface {
	common() *commonKeys
	// complete adds to an event what only this agent's keys and habits tell.
	complete(*chat.Event)
}

// commonKeys are those that the agents share. A tool's input and response are read once the tool is known.
type commonKeys struct {
	Name     string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Subagent string          `json:"agent_id"`
	Dir      string          `json:"cwd"`
	Tool     string          `json:"tool_name"`
	Call     string          `json:"tool_use_id"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

func (p *commonKeys) common() *commonKeys { return p }

// event translates a decoded payload. The Moment is zero for an event that we did not ask for.
func (a Dialect) event(sent payload) (chat.Event, error) {
	p := sent.common()
	event := chat.Event{Name: p.Name, Dir: workspace.Expand(cmp.Or(p.Dir, "."), ""), Call: p.Call, Subagent: p.Subagent}
	event.Chat = cmp.Or(p.Session, event.Dir)
	if at := slices.IndexFunc(a.hooks, func(h hook) bool { return h.name == p.Name }); at >= 0 {
		event.Moment = a.hooks[at].moment
	}
	var in toolInput
	isShell := slices.Contains(a.shells, p.Tool)
	if event.Moment.ConcernsTool() && (isShell || slices.Contains(a.writers, p.Tool)) {
		if err := jsonio.Decode(p.Input, &in); err != nil {
			return event, fmt.Errorf("the tool_input of %s cannot be read: %w", p.Tool, err)
		}
		in.describe(&event, isShell)
		if a.shellKeepsFolder {
			event.Relocate = in.locate
		}
	}
	sent.complete(&event)
	if event.Command != nil && in.Workdir != "" {
		event.Command.MovedTo = "" // a folder that is given holds for that command alone
	}
	return event, nil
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

	replacement
	Edits     []replacement `json:"edits"`
	Content   string        `json:"content"`
	NewSource string        `json:"new_source"`

	// These are opencode's spellings.
	PatchText string `json:"patchText"`
	CamelPath string `json:"filePath"`
	CamelOld  string `json:"oldString"`
	CamelNew  string `json:"newString"`

	RunInBackground bool `json:"run_in_background"`
	IsBackground    bool `json:"is_background"`
	Background      bool `json:"background"`
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// script is a command, given as text or as a list of words.
type script string

func (s *script) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, &words) != nil {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = script(plain.ShellLine(words...))
	if len(words) == 3 && (words[1] == "-c" || words[1] == "-lc") {
		*s = script(words[2])
	}
	return nil
}

// describe fills in what the event's tool does.
func (in *toolInput) describe(event *chat.Event, isShell bool) {
	if isShell {
		background := in.RunInBackground || in.IsBackground || in.Background
		event.Command = &chat.Command{Text: string(in.Command), Unfinished: background}
	}
	in.locate(event, event.Dir)
}

// locate fills in where the event's tool runs, and what it writes. Relative paths start at base.
func (in toolInput) locate(event *chat.Event, base string) {
	dir := workspace.Expand(cmp.Or(in.DirPath, in.Workdir, "."), base)
	edits := patchEdits(in.Patch + in.PatchText)
	if file := cmp.Or(in.FilePath, in.CamelPath, in.NotebookPath, in.Path); file != "" {
		if len(in.Edits) == 0 {
			written := cmp.Or(in.New, in.CamelNew, in.Content, in.NewSource)
			in.Edits = []replacement{{cmp.Or(in.Old, in.CamelOld), written}}
		}
		for _, r := range in.Edits {
			edits = append(edits, failures.Edit{File: file, Old: r.Old, New: r.New})
		}
	}
	isShell := event.Command != nil
	event.Writes, event.Edits = nil, nil
	if isShell {
		event.Command.Dir = dir
	}
	if before, _, found := strings.Cut(string(in.Command), "apply_patch"); !isShell || (found && appliesPatch(string(in.Command))) {
		edits = append(edits, patchEdits(string(in.Command))...)
		if moved, ok := strings.CutPrefix(strings.TrimSpace(before), "cd "); ok && strings.HasSuffix(moved, "&&") {
			dir = workspace.Expand(strings.Trim(moved, `&"' `), dir)
		}
	}
	for _, edit := range edits {
		edit.File = workspace.Expand(edit.File, dir)
		if edit.File != "" {
			event.Writes, event.Edits = append(event.Writes, edit.File), append(event.Edits, edit)
		}
	}
	event.Writes = slices.Compact(event.Writes)
}

// appliesPatch tells a script that calls apply_patch from one that mentions it. One that cannot be read may.
func appliesPatch(script string) bool {
	calls := shellwords.Calls(script)
	return calls == nil || slices.ContainsFunc(calls, func(words []string) bool { return words[0] == "apply_patch" })
}

// patchEdits returns each file that a patch in Codex's or Hermes's format names, with its changed lines.
func patchEdits(patch string) (edits []failures.Edit) {
	var changed strings.Builder
	for line := range strings.Lines(patch) {
		if move, found := strings.CutPrefix(line, "*** Move File: "); found {
			from, to, _ := strings.Cut(move, "->")
			from, to = strings.TrimSpace(from), strings.TrimSpace(to)
			edits = append(edits, failures.Edit{File: from}, failures.Edit{File: to})
			changed.Reset()
		}
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, found := strings.CutPrefix(line, header); found {
				edits, changed = append(edits, failures.Edit{File: strings.TrimSpace(path)}), strings.Builder{}
			}
		}
		if len(edits) > 0 && (line[0] == '+' || line[0] == '-') {
			changed.WriteString(line)
			edits[len(edits)-1].Diff = changed.String()
		}
	}
	return edits
}

// keepTo keeps the chat with the project in which it was started, while a command runs outside it.
func keepTo(event *chat.Event, project string) {
	if project != "" && !safefile.Within(project, event.Dir) {
		event.Dir = workspace.Expand(project, "")
	}
}

// notMade is for a tool that failed or was refused: what its input says was never written.
func notMade(event *chat.Event) { event.Writes, event.Edits, event.Relocate = nil, nil, nil }

// withoutGap takes out the line that stands for the middle of a long output, which would read as an error.
func withoutGap(output, lineEnd string) string {
	before, after, found := strings.Cut(output, lineEnd+"\n")
	start := strings.LastIndexByte(before, '\n') + 1
	if !found || !strings.HasPrefix(before[start:], "... [") {
		return output
	}
	return before[:start] + after
}

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
