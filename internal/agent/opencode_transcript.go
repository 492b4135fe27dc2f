package agent

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // opencode's own database, which is no index of ours

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/sys/safefile"
)

// opencode keeps all its chats in one SQLite database.
var opencodeTranscripts = transcripts{
	folder: func(place setup.Place) string {
		return filepath.Join(place.Folder(".local/share", "XDG_DATA_HOME"), "opencode")
	},
	suffix: ".db", signature: "SQLite format 3", logSuffix: sqliteLog,
	read: readOpencode,
}

const (
	opencodeShell = "bash"
	sqliteLog     = "-wal"
)

var opencodeWriters = []string{"write", "edit", "apply_patch"}

// opencodePart is a piece of a message. Those that call a tool have a state.
type opencodePart struct {
	Tool  string `json:"tool"`
	Call  string `json:"callID"`
	State struct {
		Status   string    `json:"status"`
		Input    toolInput `json:"input"`
		Output   string    `json:"output"`
		Metadata struct {
			Exit *int `json:"exit"`
		} `json:"metadata"`
		Time struct {
			End int64 `json:"end"`
		} `json:"time"`
	} `json:"state"`
}

func readOpencode(t *transcript) error {
	// With no log, opencode is not running, and even a reader would leave files beside the database.
	mode := "mode=ro&_pragma=busy_timeout(5000)"
	if !safefile.Exists(t.path + sqliteLog) {
		mode = "mode=ro&immutable=1"
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(t.path), "/")
	database, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: mode}).String())
	if err != nil {
		return err
	}
	defer func() { _ = database.Close() }() // it was only read
	known := t.Latest.UnixMilli()
	rows, err := database.Query(`SELECT coalesce(s.parent_id, s.id), s.directory, p.data
		FROM part p CROSS JOIN session s ON s.id = p.session_id
		WHERE p.time_updated > ? AND instr(p.data, '"callID"') ORDER BY p.rowid`, known)
	if err != nil {
		return fmt.Errorf("it is no database of opencode's that we know: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var event chat.Event
		var data sql.RawBytes
		if err := rows.Scan(&event.Chat, &event.Dir, &data); err != nil {
			return err
		}
		t.advance(int64(len(data)))
		t.count(useOpencodePart(t, event, data, known))
	}
	return rows.Err()
}

// useOpencodePart tells a call that has ended later than known. opencode rewrites older ones when it shortens a chat.
func useOpencodePart(t *transcript, event chat.Event, data []byte, known int64) error {
	var named struct {
		Tool string `json:"tool"`
	}
	err := decodeOutline(data, &named)
	if err != nil || named.Tool != opencodeShell && !slices.Contains(opencodeWriters, named.Tool) {
		return err
	}
	var part opencodePart
	err = decodeOutline(data, &part)
	if err != nil || part.State.Status != "completed" || part.State.Time.End <= known {
		return err
	}
	event.Call = part.Call
	if part.State.Input.describe(&event, part.Tool == opencodeShell); event.Command != nil {
		opencodeOutcome(withoutInjected(part.State.Output), part.State.Metadata.Exit, event.Command)
	}
	at := time.UnixMilli(part.State.Time.End)
	if t.tell(event, at); at.After(t.Latest) {
		t.Latest = at
	}
	return nil
}
