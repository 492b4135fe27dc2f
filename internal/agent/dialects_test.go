package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldnotes/internal/app/chat"
)

// told returns what a hook's event leaves as a step, in a few words.
func told(t *testing.T, a Dialect, sent string) string {
	t.Helper()
	event, err := a.ReadEvent(strings.NewReader(sent))
	if err != nil {
		t.Fatal(err)
	}
	step, ok := event.Step()
	switch {
	case !ok && event.Writes == nil:
		return "nothing"
	case step.Command == "":
		return "an edit"
	}
	return outcome(chat.Command{Exit: step.Exit, Output: step.Output})
}

func outcome(c chat.Command) string {
	if c.Exit == nil {
		return "unknown: " + strings.TrimSpace(c.Output)
	}
	return fmt.Sprintf("%d: %s", *c.Exit, strings.TrimSpace(c.Output))
}

func TestWhatHermesDidNotDoIsNoStep(t *testing.T) {
	const event = `{"hook_event_name":"post_tool_call","tool_name":%q,"tool_input":{"path":%q,"command":%q},` +
		`"extra":{"status":%q,"result":{"output":"no","exit_code":2}}}`
	for _, c := range [][5]string{
		{"patch", "f", "", "ok", "an edit"},
		{"patch", "f", "", "", "an edit"},
		{"patch", "f", "", "error", "nothing"},
		{"write_file", "f", "", "blocked", "nothing"},
		{"terminal", "", "make", "error", "2: no"},
		{"terminal", "", "make", "blocked", "nothing"},
	} {
		if got := told(t, hermes, fmt.Sprintf(event, c[0], c[1], c[2], c[3])); got != c[4] {
			t.Errorf("%q left %s", c, got)
		}
	}
}

func TestClaudesLongOutputIsReadWhereItWasSaved(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tool-results")
	saved, vast, other := filepath.Join(dir, "a.txt"), filepath.Join(dir, "b.txt"), filepath.Join(dir, "../c.txt")
	_ = os.Mkdir(dir, 0o755)
	for path, text := range map[string]string{
		saved: "start\nend", other: "private", vast: "start\n" + strings.Repeat("line\n", 1<<20) + "end",
	} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const event = `{"hook_event_name":"PostToolUse","tool_name":"PowerShell","tool_input":{"command":%q},` +
		`"tool_response":{"stdout":"start","persistedOutputPath":%q}}`
	for _, c := range [][3]string{
		{"make | tee log", saved, "0: start\nend"},
		{"make | tee log", vast, "0: start\nend"},
		{"make | tee log", saved + ".gone", "unknown: start"},
		{"make | tee log", other, "unknown: start"},
		{"make", saved + ".gone", "0: start"},
	} {
		got := told(t, claude, fmt.Sprintf(event, c[0], c[1]))
		if len(got) > 3*keptAtEachEnd || strings.ReplaceAll(got, "line\n", "") != c[2] {
			t.Errorf("%q left %.80q", c, got)
		}
	}
	const failure = `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make"},` +
		`"error":"Exit code 2\na\n... [20012 characters truncated] ...\nb"}`
	if got := told(t, claude, failure); got != "2: a\nb" {
		t.Errorf("a failure without its middle left %q", got)
	}
}

func TestGeminisResultIsReadInsideWhatSurroundsIt(t *testing.T) {
	const (
		long   = "Output too large. Showing first 8,000 and last 32,000 characters. For full output see: /f\n"
		system = "\n\n[System] Tool input parameters were modified by a hook before execution."
		open   = "<untrusted_context>\nOutput: a"
		end    = "\nProcess Group PGID: 7\n</untrusted_context>"
	)
	for content, want := range map[string]string{
		open + "\nExit Code: 2" + end + system:                    "2: a",
		"Output: a\nExit Code: 2" + system:                        "2: a",
		long + open + "\n... [9 characters omitted] ...\nb" + end: "0: a\nb",
		long + "Output: b":                                        "0: b",
		"Output: a\nExit Code: 2\nNews: x":                        "unknown: a\nExit Code: 2\nNews: x",
	} {
		var command chat.Command
		if geminiOutcome(content, "Output: a", &command); outcome(command) != want {
			t.Errorf("%q reads as %q", content, outcome(command))
		}
	}
}

func TestCodexsLegacyResults(t *testing.T) {
	for text, want := range map[string]string{
		"Chunk ID: a1\nProcess exited with code 2\nOutput:\nExit code: 0\nOutput:\nx": "2: Exit code: 0\nOutput:\nx",
		"Exit code: 1\nWall time: 0 seconds\nOutput:\nx":                              "1: x",
		"Wall time: 0 seconds\nOutput:\nExit code: 0\nOutput:\nSuccess.":              "0: Success.",
		`{"output":"x","metadata":{"exit_code":3}}`:                                   "3: x",
		"Process running with session ID 5\nOutput:\nProcess exited with code 0":      "unknown: Process exited with code 0",
	} {
		result := readCodexResult(text)
		if got := outcome(chat.Command{Exit: result.exit, Output: result.output}); got != want {
			t.Errorf("%q reads as %q", text, got)
		}
	}
}
