package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/sys/safefile"
)

var geminiTranscripts = transcripts{
	folders: func(place setup.Place) []string { return []string{filepath.Join(geminiFolder(place), "tmp")} },
	names:   []string{"*.jsonl"}, unread: []string{"session-*.json"}, signature: `"projectHash"`,
	read: func(t *transcript) error {
		r := geminiReader{transcript: t, project: geminiProject(t.path), told: map[string]bool{}}
		return t.eachRecord(r.use)
	},
}

// geminiWriters are the tools that write files.
var geminiWriters = []string{"write_file", "replace"}

const geminiShell = "run_shell_command"

// geminiRecord is the header, a message, or a change to either.
type geminiRecord struct {
	Session string       `json:"sessionId"`
	Kind    string       `json:"kind"`
	Type    string       `json:"type"`
	At      time.Time    `json:"timestamp"`
	Calls   []geminiCall `json:"toolCalls"`
	Rewind  string       `json:"$rewindTo"`
	Set     *struct {
		Messages []geminiRecord `json:"messages"`
	} `json:"$set"`
}

type geminiCall struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Status  string          `json:"status"`
	At      time.Time       `json:"timestamp"`
	Args    json.RawMessage `json:"args"`
	Result  json.RawMessage `json:"result"`
	Display json.RawMessage `json:"resultDisplay"`
}

// geminiReader tells each call once, although its message is written again whenever that changes.
type geminiReader struct {
	*transcript
	project string
	told    map[string]bool
	// earlier is the time of the last call that was read before, once it has been looked up.
	earlier *time.Time
}

// geminiProject returns the working folder of a project's chats. It is named in a file above them.
func geminiProject(transcript string) string {
	dir := filepath.Dir(transcript)
	for range 3 { // a subagent's chat lies a level deeper
		if root, err := safefile.ReadUpTo(filepath.Join(dir, ".project_root"), 4<<10); err == nil {
			return strings.TrimSpace(string(root))
		}
		dir = filepath.Dir(dir)
	}
	return filepath.Dir(transcript)
}

func (r *geminiReader) use(line []byte) error {
	var record geminiRecord
	if err := decodeOutline(line, &record); err != nil {
		return err
	}
	if r.earlier == nil {
		r.earlier = new(r.Latest)
		for _, id := range r.Calls {
			r.told[id] = true
		}
	}
	if record.Kind == "subagent" { // the hooks know it by its parent's id, after which its folder is named
		record.Session = failures.SubagentChat(filepath.Base(filepath.Dir(r.path)), record.Session)
	}
	r.Chat = cmp.Or(r.Chat, record.Session)
	messages := []geminiRecord{record}
	switch {
	case record.Set != nil:
		messages = record.Set.Messages
	case record.Session == "" && record.Rewind == "" && !isAmong(record.Type, "user gemini info error warning"):
		return errUnknown
	}
	for _, message := range messages {
		for _, call := range message.Calls {
			if call.At.IsZero() {
				call.At = message.At
			}
			if err := r.useCall(call); err != nil {
				return err
			}
		}
	}
	return nil
}

// useCall takes "success" to mean that the tool worked, which it does for a command that fails.
func (r *geminiReader) useCall(call geminiCall) error {
	ours := call.Name == geminiShell || slices.Contains(geminiWriters, call.Name)
	if !ours || call.Status != "success" || r.told[call.ID] || call.At.Before(*r.earlier) || len(call.Result) == 0 {
		return nil
	}
	r.told[call.ID] = true
	if call.At.After(r.Latest) {
		r.Latest, r.Calls = call.At, nil
	}
	if call.At.Equal(r.Latest) {
		r.Calls = append(r.Calls, call.ID)
	}
	var in toolInput
	var parts []struct {
		Function struct {
			Response struct {
				Output string `json:"output"`
			} `json:"response"`
		} `json:"functionResponse"`
	}
	if r.decodeWhole(call.Args, &in) != nil || r.decodeWhole(call.Result, &parts) != nil {
		return errUnknown
	}
	event := chat.Event{Chat: r.Chat, Call: call.ID, Dir: r.project}
	in.describe(&event, call.Name == geminiShell)
	if event.Command != nil && len(parts) > 0 {
		var shown string
		_ = r.decodeWhole(call.Display, &shown) // cells say nothing of a summary
		geminiOutcome(withoutInjected(parts[0].Function.Response.Output), shown, event.Command)
	}
	r.tell(event, call.At)
	return nil
}
