package agent

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/workspace"
)

var codexTranscripts = transcripts{
	folders: func(place setup.Place) []string {
		dir := place.Folder(".codex", "CODEX_HOME")
		return []string{filepath.Join(dir, "sessions"), filepath.Join(dir, "archived_sessions")}
	},
	names: []string{"*.jsonl", "*.jsonl.zst"}, unread: []string{"rollout-*.json"}, signature: `"session_meta"`,
	read: func(t *transcript) error {
		return t.eachRecord(func(line []byte) error { return useCodexRecord(t, line) })
	},
}

// codexAsides are the kinds of record that tell of no call.
const codexAsides = "compacted world_state token_usage_record inter_agent_communication " +
	"inter_agent_communication_metadata dynamic_tools_updated security_risk_score realtime_item"

// codexPaginated is the format that has an item for each command and patch. The legacy one has only calls and outputs.
const codexPaginated = "paginated"

// codexItem is a command or a patch. What the model was told, hooks' words too, is in other records.
type codexItem struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Status string `json:"status"`

	Command json.RawMessage `json:"command"`
	Dir     string          `json:"cwd"`
	Exit    *int            `json:"exit_code"`
	Output  json.RawMessage `json:"aggregated_output"`

	Changes json.RawMessage `json:"changes"`
}

// codexChange has the content of a file that is added or deleted, and the diff of any other.
type codexChange struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	Diff    string `json:"unified_diff"`
}

func useCodexRecord(t *transcript, line []byte) error {
	var record struct {
		Type    string    `json:"type"`
		At      time.Time `json:"timestamp"`
		Payload struct {
			codexCall
			ID     string          `json:"id"`
			Dir    string          `json:"cwd"`
			Format string          `json:"history_mode"`
			Item   json.RawMessage `json:"item"`
		} `json:"payload"`
	}
	if err := decodeOutline(line, &record); err != nil {
		return err
	}
	p := &record.Payload
	switch {
	case record.Type == "session_meta":
		// A fork repeats that of the chat which it came from.
		t.Chat, t.Dir, t.Format = cmp.Or(t.Chat, p.ID), cmp.Or(t.Dir, p.Dir), cmp.Or(t.Format, p.Format)
		if !isAmong(cmp.Or(t.Format, "legacy"), "legacy "+codexPaginated) {
			return errUnknown
		}
	case record.Type == "turn_context":
		t.Dir = cmp.Or(p.Dir, t.Dir)
	case record.Type == "response_item" && t.Format != codexPaginated:
		return p.use(t, record.At)
	case record.Type != "event_msg" && record.Type != "response_item" && !isAmong(record.Type, codexAsides):
		return errUnknown
	case p.Type == "item_started":
	case bytes.Contains(p.Item, []byte(`"CommandExecution"`)), bytes.Contains(p.Item, []byte(`"FileChange"`)):
		var item codexItem
		if err := decodeOutline(p.Item, &item); err != nil {
			return err
		}
		event, err := item.event(t)
		if err != nil {
			return errUnknown
		}
		t.Format, t.waiting = codexPaginated, nil
		t.tell(event, record.At)
	}
	return nil
}

func (item codexItem) event(t *transcript) (event chat.Event, err error) {
	event = chat.Event{Chat: t.Chat, Call: item.ID, Dir: cmp.Or(localPath(item.Dir), t.Dir, filepath.Dir(t.path))}
	switch {
	case item.Type == "CommandExecution" && item.Exit != nil && *item.Exit >= 0 && item.Status != "declined":
		var text script
		err = t.decodeWhole(item.Command, &text)
		event.Command = &chat.Command{Text: string(text), Dir: event.Dir, Exit: item.Exit}
		if needsOutput(event.Command, item.Output) {
			_ = t.decodeWhole(item.Output, &event.Command.Output) // there may be none
		}
	case item.Type == "FileChange" && cmp.Or(item.Status, "completed") == "completed":
		var changes map[string]codexChange
		err = t.decodeWhole(item.Changes, &changes)
		for _, path := range slices.Sorted(maps.Keys(changes)) {
			change := changes[path]
			file := workspace.Expand(localPath(path), event.Dir)
			edit := failures.Edit{File: file, Diff: change.Diff, New: change.Content}
			if change.Type == "delete" {
				edit.Old, edit.New = edit.New, ""
			}
			event.Edits = append(event.Edits, edit)
		}
	}
	return event, err
}

// localPath reads a path that may be given as a file: URL.
func localPath(place string) string {
	if !strings.HasPrefix(place, "file:") {
		return place
	}
	parsed, err := url.Parse(place)
	if err != nil {
		return strings.TrimPrefix(place, "file://")
	}
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.Clean(drive)
	}
	return filepath.Clean(parsed.Path)
}
