package main

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"fieldnotes/internal/dev/labelled"
)

// `make agent-test` reads a database that opencode itself has written.
func TestLearnFollowsOpencodesDatabaseWhileItIsOpenAndLeavesItAlone(t *testing.T) {
	u := newUser(t)
	dir := filepath.Join(u.home, ".local/share/opencode")
	u.must(os.MkdirAll(dir, 0o755))
	database, err := sql.Open("sqlite", filepath.Join(dir, "opencode.db"))
	u.must(err)
	_, err = database.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE session (id, parent_id, directory); CREATE TABLE part (session_id, time_updated, data);
		INSERT INTO session VALUES ('chat', NULL, '/srv/shop'), ('subagent', 'chat', '/srv/shop')`)
	u.must(err)
	at := time.Now().Add(-time.Hour).UnixMilli()
	add := func(session, tool, state string) {
		at += 1000
		const part = `{"type":"tool","tool":%q,"callID":"c%d","state":{"status":"completed","time":{"end":%[2]d},%s}}`
		_, err := database.Exec(`INSERT INTO part VALUES (?, ?, ?)`, session, at, fmt.Sprintf(part, tool, at, state))
		u.must(err)
	}
	type learnt struct {
		Failures, Fixed int
		Skipped         struct{ Torn int }
	}

	add("chat", "bash", `"input":{"command":"make"},"metadata":{"exit":2},
		"output":"error: the spool is locked\n\n[fieldnotes] error: quoted from a note"`)
	add("chat", "bash", `"input":{"command":"serve"},"output":"error: timed out","metadata":{"exit":null}`)
	add("chat", "bash", `"torn`)
	if got := result[learnt](u, "", "failures", "learn"); got.Failures != 1 || got.Skipped.Torn != 1 {
		t.Errorf("at first: %+v", got)
	}
	add("subagent", "edit", `"input":{"filePath":"relay.conf","oldString":"lock on","newString":"lock off"}`)
	add("chat", "bash", `"input":{"command":"make"},"output":"(no output)","metadata":{"exit":0}`)
	if got := result[learnt](u, "", "failures", "learn", "opencode"); got.Failures != 0 || got.Fixed != 1 {
		t.Errorf("from the log: %+v", got)
	}
	listed := u.run("", "failures", "list", "--json").stdout
	if !strings.Contains(listed, "+lock off") || strings.Contains(listed, "quoted") {
		t.Errorf("kept %s", listed)
	}

	add("chat", "bash", `"input":{"command":"make"},"output":"error: no such queue","metadata":{"exit":2}`)
	u.must(database.Close())
	before, err := contents(dir)
	u.must(err)
	if got := result[learnt](u, "", "failures", "learn", "--from", dir); got.Failures != 1 {
		t.Errorf("once it was closed: %+v", got)
	}
	if after, _ := contents(dir); !maps.Equal(before, after) {
		t.Error("opencode's folder has changed")
	}
}

func TestLearnReadsOpencode2BesideTheTablesOfVersion1(t *testing.T) {
	u := newUser(t)
	database, err := sql.Open("sqlite", u.atHome(".local/share/opencode/opencode.db", ""))
	u.must(err)
	defer func() { u.must(database.Close()) }()
	do := func(statement string, args ...any) {
		_, err := database.Exec(statement, args...)
		u.must(err)
	}
	do(`CREATE TABLE session (id, parent_id, directory); CREATE TABLE part (session_id, time_updated, data);
		CREATE TABLE session_v2 (id, parent_id, directory); INSERT INTO session_v2 VALUES ('chat', NULL, '/srv/shop');
		CREATE TABLE session_message (session_id, type, time_updated, data);
		CREATE TABLE session_part (session_id, type, time_updated, data)`)
	at := time.Now().Add(-time.Hour).UnixMilli()
	shell := func(s labelled.Step) string {
		at += 1000
		return fmt.Sprintf(`{"type":"tool","id":"c%d","name":"shell","time":{"completed":%[1]d},"state":{"status":"completed",
			"input":{"command":%q},"metadata":{"exit":%d},"content":[{"text":%q},{"text":"error: quoted"}]}}`,
			at, s.Sh, s.Exit, s.Output+"\n\n[showing lines 2-3 of 3; full output saved to /quoted]")
	}
	message := func(parts ...string) {
		do(`INSERT INTO session_message VALUES ('chat', 'assistant', ?, ?)`, at, `{"content":[`+strings.Join(parts, ",")+`]}`)
	}
	message(`"torn`)
	message(`{"type":"text","text":"I will look."}`, shell(linkFails), shell(linkMended))
	unfinished := shell(linkPasses)
	do(`INSERT INTO session_part VALUES ('chat', 'tool', ?, ?)`, at, unfinished)
	if got := u.learn(); got.Skipped.Torn != 1 || got.Skipped.Unknown != 0 {
		t.Errorf("%+v", got)
	}
	u.keepsOnly(mendedApp)
	if listed := u.run("", "failures", "list", "--json").stdout; strings.Contains(listed, "quoted") {
		t.Errorf("kept %s", listed)
	}
	do(`CREATE TABLE session_v3 (id)`)
	if got := u.learn(); got.Skipped.Unknown != 1 {
		t.Errorf("with the table of a later version: %+v", got)
	}
}
