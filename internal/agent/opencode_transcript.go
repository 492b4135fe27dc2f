package agent

import (
	"cmp"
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
	folders: func(place setup.Place) []string {
		return []string{filepath.Join(place.Folder(".local/share", "XDG_DATA_HOME"), "opencode")}
	},
	isFlat: true, // below it lie checkouts of the user's projects
	names:  []string{"*.db"}, signature: "SQLite format 3", logSuffix: sqliteLog,
	read: readOpencode,
}

const sqliteLog = "-wal"

// Version 2 has renamed bash and apply_patch.
var (
	opencodeShells  = []string{"bash", "shell"}
	opencodeWriters = []string{"write", "edit", "apply_patch", "patch"}
)

// opencodeTables says how to get the parts that have changed from each table that may hold some. An upgrade
// leaves version 1's table in place. Version 2 moves the parts into their message once that is complete.
var opencodeTables = []struct{ name, query string }{
	{"part", `SELECT coalesce(s.parent_id, s.id), s.directory, p.data
		FROM part p CROSS JOIN session s ON s.id = p.session_id
		WHERE p.time_updated > ? AND instr(p.data, '"callID"') ORDER BY p.rowid`},
	{"session_message", `SELECT coalesce(s.parent_id, s.id), s.directory, coalesce(p.value, m.data)
		FROM session_message m CROSS JOIN session_v2 s ON s.id = m.session_id
		LEFT JOIN json_each(iif(json_valid(m.data), m.data, '{}'), '$.content') p
		WHERE m.time_updated > ? AND m.type = 'assistant' ORDER BY m.rowid`},
	{"session_part", `SELECT coalesce(s.parent_id, s.id), s.directory, p.data
		FROM session_part p CROSS JOIN session_v2 s ON s.id = p.session_id
		WHERE p.time_updated > ? AND p.type = 'tool' ORDER BY p.rowid`},
}

// opencodePart is a piece of a message that calls a tool. Of each pair of fields, the first is version 1's.
type opencodePart struct {
	Call  string `json:"callID"`
	ID    string `json:"id"`
	State struct {
		Status  string    `json:"status"`
		Input   toolInput `json:"input"`
		Output  string    `json:"output"`
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
		Metadata struct {
			Exit *int `json:"exit"`
		} `json:"metadata"`
		Time struct {
			End int64 `json:"end"`
		} `json:"time"`
	} `json:"state"`
	Time struct {
		Completed int64 `json:"completed"`
	} `json:"time"`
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
	var tables string
	const names = `SELECT coalesce(group_concat(name, ' '), '') FROM sqlite_master WHERE type = 'table'`
	if err := database.QueryRow(names).Scan(&tables); err != nil {
		return err
	}
	if !isAmong("session_v2", tables) { // late releases of version 1 have a session_message of another shape
		tables = strings.ReplaceAll(tables, "session_message", "")
	}
	known := t.Latest.UnixMilli()
	for _, table := range opencodeTables {
		if !isAmong(table.name, tables) {
			continue
		}
		if err := readOpencodeParts(t, database, table.query, known); err != nil {
			return fmt.Errorf("its table %s is not as we know it: %w", table.name, err)
		}
		t.isUnderstood = true
	}
	for table := range strings.FieldsSeq(tables) {
		if strings.HasPrefix(table, "session_v") && table != "session_v2" {
			t.skipped.Unknown++ // the chats of a later version
		}
	}
	if !t.isUnderstood {
		return errFormat
	}
	return nil
}

func readOpencodeParts(t *transcript, database *sql.DB, query string, known int64) error {
	rows, err := database.Query(query, known)
	if err != nil {
		return err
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
		Name string `json:"name"`
	}
	err := decodeOutline(data, &named)
	tool := cmp.Or(named.Tool, named.Name)
	isShell := slices.Contains(opencodeShells, tool)
	if err != nil || !isShell && !slices.Contains(opencodeWriters, tool) {
		return err
	}
	var part opencodePart
	err = decodeOutline(data, &part)
	state, end := &part.State, cmp.Or(part.State.Time.End, part.Time.Completed)
	switch {
	case err != nil, isAmong(state.Status, "pending streaming running error"):
		return err
	case state.Status != "completed", end == 0:
		return errUnknown
	case end <= known:
		return nil
	}
	if len(state.Content) > 0 { // what follows the output is opencode's words, or ours
		state.Output = state.Content[0].Text
	}
	event.Call = cmp.Or(part.Call, part.ID)
	state.Input.describe(&event, isShell)
	if event.Command != nil {
		opencodeOutcome(withoutInjected(state.Output), state.Metadata.Exit, event.Command)
	}
	at := time.UnixMilli(end)
	t.tell(event, at)
	if at.After(t.Latest) {
		t.Latest = at
	}
	return nil
}
