package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"fieldnotes/internal/app/chat"
)

// codexCall is a call or its output, as the model saw it. A legacy transcript has nothing else of a command.
type codexCall struct {
	Type string `json:"type"`
	Name string `json:"name"`
	Call string `json:"call_id"`
	// Arguments is JSON in a string, and Input the text of a patch.
	Arguments json.RawMessage `json:"arguments"`
	Input     json.RawMessage `json:"input"`
	Output    json.RawMessage `json:"output"`
}

// codexPoll asks for more of the output of a command that is still running.
const codexPoll = "write_stdin"

func (c codexCall) use(t *transcript, at time.Time) error {
	switch {
	case c.Type == "function_call_output", c.Type == "custom_tool_call_output":
		return c.answer(t, at)
	case c.Type == "local_shell_call", c.Name == "exec": // the second runs its commands from JavaScript
		return errUnknown
	case isAmong(c.Name, "exec_command shell shell_command apply_patch "+codexPoll):
		return c.await(t)
	}
	return nil
}

func (c codexCall) await(t *transcript) error {
	var in struct {
		toolInput
		Cmd     script `json:"cmd"`
		Input   string `json:"input"`
		Process int    `json:"session_id"`
	}
	var arguments string
	if t.decodeWhole(c.Input, &in.Input) != nil &&
		(t.decodeWhole(c.Arguments, &arguments) != nil || decodeOutline([]byte(arguments), &in) != nil) {
		return errUnknown
	}
	if c.Name == codexPoll {
		process := strconv.Itoa(in.Process)
		if running, found := t.waiting[process]; found {
			delete(t.waiting, process)
			t.waitFor(c.Call, running)
		}
		return nil
	}
	in.Command, in.Patch = cmp.Or(in.Command, in.Cmd), in.Input
	event := chat.Event{Chat: t.Chat, Call: c.Call, Dir: cmp.Or(t.Dir, filepath.Dir(t.path))}
	in.describe(&event, c.Name != "apply_patch")
	t.waitFor(c.Call, waitingCall{event, t.offset})
	return nil
}

func (c codexCall) answer(t *transcript, at time.Time) error {
	call, found := t.waiting[c.Call]
	if !found {
		return nil
	}
	delete(t.waiting, c.Call)
	var text string
	if t.decodeWhole(c.Output, &text) != nil {
		return errUnknown
	}
	result := readCodexResult(text)
	if command := call.Command; command != nil {
		output := command.Output + result.output
		command.Exit, command.Output = result.exit, output[max(0, len(output)-2*keptAtEachEnd):]
	}
	switch {
	case result.process != "":
		t.waitFor(result.process, call)
	case result.exit == nil && !isCodexRefusal(text):
		return errUnknown
	case result.exit == nil, *result.exit < 0, *result.exit > 0 && call.Edits != nil:
	default:
		t.tell(call.Event, at)
	}
	return nil
}

// codexResult has the status of a command that has ended, or the number of one that is still running.
type codexResult struct {
	output, process string
	exit            *int
}

// readCodexResult reads the lines above "Output:", or the JSON that early releases wrote.
func readCodexResult(text string) (result codexResult) {
	var early struct {
		Output   string `json:"output"`
		Metadata struct {
			Exit *int `json:"exit_code"`
		} `json:"metadata"`
	}
	if strings.HasPrefix(text, "{") && decodeOutline([]byte(text), &early) == nil {
		return codexResult{output: early.Output, exit: early.Metadata.Exit}
	}
	for range 2 { // a patch that came through the shell has a second header below the first
		var header string
		header, text, _ = strings.Cut(text, "\nOutput:\n")
		for line := range strings.SplitSeq(header, "\n") {
			words := strings.LastIndexByte(line, ' ') + 1
			number, err := strconv.Atoi(line[words:])
			switch label := line[:words]; {
			case err != nil:
			case label == "Process exited with code ", label == "Exit code: ":
				return codexResult{output: text, exit: &number}
			case label == "Process running with session ID ":
				return codexResult{output: text, process: line[words:]}
			}
		}
	}
	return result
}

// isCodexRefusal knows the answers to a call that was refused or stopped, which have no status.
func isCodexRefusal(text string) bool {
	start := strings.ToLower(text[:min(len(text), 100)])
	return slices.ContainsFunc([]string{"aborted", "rejected", "failed", "blocked", "execution error"},
		func(word string) bool { return strings.Contains(start, word) })
}
