package agent

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
)

var claudeTranscripts = transcripts{
	folders: func(place setup.Place) []string {
		return []string{filepath.Join(place.Folder(".claude", "CLAUDE_CONFIG_DIR"), "projects")}
	},
	names: []string{"*.jsonl"},
	read:  func(t *transcript) error { return t.eachRecord(claudeReader{t}.use) },
}

// These are the tools that run a command, and that write files.
var (
	claudeShells  = []string{"Bash", "PowerShell"}
	claudeWriters = []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}
)

// claudeAsides are the kinds of record that tell of no call, or only repeat one. What a hook adds is an attachment.
const claudeAsides = "system summary attachment progress file-history-snapshot queue-operation last-prompt " +
	"custom-title ai-title agent-name permission-mode mode tag pr-link call-started tools-used cost-state " +
	"api-request api-request-route api-request-blob api-request-shape atis-latch"

type claudeRecord struct {
	Type     string    `json:"type"`
	Session  string    `json:"sessionId"`
	Subagent string    `json:"agentId"`
	Dir      string    `json:"cwd"`
	At       time.Time `json:"timestamp"`
	Message  struct {
		// Content is a text, or a list of blocks.
		Content json.RawMessage `json:"content"`
	} `json:"message"`
	Result json.RawMessage `json:"toolUseResult"`
}

type claudeBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// These three belong to a call, and the others to its result.
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	Call    string          `json:"tool_use_id"`
	Failed  bool            `json:"is_error"`
	Content json.RawMessage `json:"content"`
}

// claudeReader joins each result to its call, which an earlier record has.
type claudeReader struct{ *transcript }

func (r claudeReader) use(line []byte) error {
	var record claudeRecord
	if err := decodeOutline(line, &record); err != nil {
		return err
	}
	content := record.Message.Content
	switch {
	case record.Type != "user" && record.Type != "assistant" && isAmong(record.Type, claudeAsides):
		return nil
	case record.Type != "user" && record.Type != "assistant", len(content) == 0:
		return errUnknown
	case content[0] != '[':
		return nil
	}
	var blocks []claudeBlock
	if err := decodeOutline(content, &blocks); err != nil {
		return err
	}
	for _, block := range blocks {
		isOurs := slices.Contains(claudeShells, block.Name) || slices.Contains(claudeWriters, block.Name)
		if call, found := r.waiting[block.Call]; found && block.Type == "tool_result" {
			delete(r.waiting, block.Call)
			r.answer(call.Event, block, &record)
		} else if block.Type == "tool_use" && isOurs {
			if err := r.await(block, &record); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r claudeReader) await(call claudeBlock, record *claudeRecord) error {
	var in toolInput
	if err := r.decodeWhole(call.Input, &in); err != nil {
		return errUnknown
	}
	event := chat.Event{Chat: record.Session, Call: call.ID, Dir: cmp.Or(record.Dir, filepath.Dir(r.path))}
	if record.Subagent != "" {
		event.Chat = failures.SubagentChat(event.Chat, record.Subagent)
	}
	in.describe(&event, slices.Contains(claudeShells, call.Name))
	r.waitFor(call.ID, waitingCall{event, r.offset})
	return nil
}

func (r claudeReader) answer(event chat.Event, result claudeBlock, record *claudeRecord) {
	command := event.Command
	switch {
	case command != nil && command.Unfinished, command == nil && result.Failed:
		return
	case command != nil && result.Failed:
		text := r.text(result.Content)
		failure := claudePayload{Error: text, Interrupted: strings.Contains(text, "[Request interrupted by user")}
		failure.readFailure(command)
		if command.Exit == nil {
			return // it was refused or stopped, and never came to an end of its own
		}
	case command != nil:
		var details struct {
			Interrupted bool    `json:"interrupted"`
			Task        string  `json:"backgroundTaskId"`
			TimedOut    float64 `json:"timedOutAfterMs"`
			Meaning     string  `json:"returnCodeInterpretation"`
		}
		_ = decodeOutline(record.Result, &details) // a subagent's records have none
		command.Unfinished = details.Interrupted || details.Task != "" || details.TimedOut > 0
		if details.Meaning == "" {
			command.Exit = new(0)
			if needsOutput(command, result.Content) {
				command.Output = r.text(result.Content)
				if path := claudeSavedAt(command.Output); path != "" {
					readClaudeSaved(path, command)
				}
			}
		}
	}
	r.tell(event, record.At)
}

// claudeSavedAt returns the file that a result names in place of a long output, or "". A subagent's
// records name it nowhere else.
func claudeSavedAt(result string) string {
	notice, found := strings.CutPrefix(result, "<persisted-output>\n")
	if !found {
		return ""
	}
	notice, _, _ = strings.Cut(notice, "\n")
	_, path, _ := strings.Cut(notice, "saved to: ")
	return cmp.Or(path, notice)
}

// text reads a result's content, which is a text or a list of blocks.
func (r claudeReader) text(content []byte) (text string) {
	var blocks []claudeBlock
	if bytes.HasPrefix(content, []byte("[")) && r.decodeWhole(content, &blocks) == nil {
		for _, block := range blocks {
			text += block.Text + "\n"
		}
		return text
	}
	_ = r.decodeWhole(content, &text) // anything else is no output
	return text
}
