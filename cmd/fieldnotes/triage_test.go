package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	logPrefix = "Mar  3 04:10:22 web1 "
	vanished  = "rsync warning: some files vanished before they could be transferred (code 24) at main.c(1338)"
	unusable  = "gpg: [stdin]: encryption failed: Unusable public key"
	tornSpool = "relayd: the amber spool index is torn at offset 4096"
)

type triaged struct {
	Confident bool
	Notes     []hit
	Faults    []struct {
		State, Note, Fix string
		Count, Line      int
	}
}

func (r triaged) rows() string {
	var rows []string
	for _, f := range r.Faults {
		rows = append(rows, strings.TrimSpace(fmt.Sprintf("%s %d×%d %s", f.State, f.Count, f.Line, f.Note)))
	}
	return strings.Join(rows, ", ")
}

func newOperator(t *testing.T) *user {
	u := newUser(t).patient()
	u.write("notes/rsync.md", "---\ntitle: rsync loses files\ntags: [harmless]\n---\n## Symptom\n    "+vanished+"\n\n## Fix\nExclude /tmp.\n")
	u.write("notes/spool.md", "# A torn spool\n## Symptom\n    "+tornSpool+"\n\n## Fix\nRun relayctl mend.\n")
	return u
}

// syslog gives each "program: message" a time, a host and a process.
func syslog(lines ...string) (log string) {
	for _, line := range lines {
		log += logPrefix + strings.Replace(line, ": ", "[7]: ", 1) + "\n"
	}
	return log
}

func (u *user) prints(out outcome, code int, parts ...string) {
	u.Helper()
	for _, part := range parts {
		unwanted, isUnwanted := strings.CutPrefix(part, "!")
		if strings.Contains(out.stdout+out.stderr, unwanted) == isUnwanted {
			u.Errorf("want %q in %+v", part, out)
		}
	}
	if out.code != code {
		u.Errorf("want exit %d of %+v", code, out)
	}
}

func TestTriageGivesEachFaultARow(t *testing.T) {
	u := newOperator(t)
	log := syslog("cron: started", tornSpool, "backup: "+vanished, "backup: "+unusable, tornSpool)
	if got := result[triaged](u, log, "triage").rows(); got != "new 1×4, known 2×2 spool, known 1×3 rsync" {
		t.Error(got)
	}
	u.prints(u.run(log, "triage"), 0, "1 new, 2 known, in 5 lines", "Fix: Run relayctl mend.", "(harmless)", "!Exclude")
	u.prints(u.run(log, "triage", "--fail-on", "new"), 5)
	u.prints(u.run(tornSpool, "triage", "--fail-on", "new"), 0)
	u.prints(u.run(tornSpool, "triage", "--fail-on", "any"), 5)
	u.prints(u.run(vanished, "triage", "--fail-on", "any"), 0)

	u.write("../night.log", log)
	u.prints(u.run("", "new", "The key has expired", "--from-log", "night.log:4", "--body", "Extend it."), 0)
	u.prints(u.run("", "triage", "night.log"), 0, "0 new, 3 known", "Fix: Extend it.")
	u.prints(u.run("", "new", "Too far", "--from-log", "night.log:9"), 1, "ends at line 5")
}

func TestManyFaultsAreSearchedForSideBySide(t *testing.T) {
	u := newOperator(t)
	var lines []string
	for i := range 100 {
		lines = append(lines, fmt.Sprintf("mailer: cannot x%c%c the queue", 'a'+i/10, 'a'+i%10))
	}
	log := syslog(append(lines, tornSpool)...)
	u.prints(u.run(log, "triage"), 0, "100 new, 1 known")
	u.prints(u.run(log, "search"), 0, "29 new, 1 known", "71 more")
}

func TestAHarmlessErrorDoesNotHideThatTheJobFailed(t *testing.T) {
	u := newOperator(t)
	u.write("notes/spool.md", "---\ntags: [harmless]\n---\n"+u.read("notes/spool.md"))
	u.prints(u.run(tornSpool+"\n+ upload\nstage finished with status 2\n", "triage", "--fail-on", "any"), 5, "status 2")
}

func TestTriageOfBadInput(t *testing.T) {
	u := newOperator(t)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(syslog(tornSpool)))
	u.must(w.Flush())
	u.write("../cut.gz", packed.String())
	u.write("../binary", strings.Repeat("\xff\x01\xfe\n", 50))
	u.write("../good.log", unusable)
	u.prints(u.run("", "triage", "missing.log", "cut.gz", "binary", "good.log"), 1,
		"missing.log: ", "cut short", "not text", "cut.gz:1", "good.log:1")

	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	hostile := "error: cannot use " + token + " or swordfish-9 for \x1b]0;x\a<b>a|b</b>\u009b\n"
	u.env = append(u.env, "DB_PASSWORD=swordfish-9")
	for _, format := range []string{"--json", "--format=text", "--format=markdown"} {
		u.prints(u.run(hostile, "triage", format), 0, "cannot use", "!"+token, "!swordfish", "!\x1b")
	}
	u.prints(u.run(hostile, "triage", "--format=markdown"), 0, `\<b\>a\|b`, "!\u009b")
}

func TestChangesPrintsEachFaultOnceAndLosesNone(t *testing.T) {
	u := newOperator(t)
	u.write("config.jsonc", `{"field-notes": {"logs": ["../a.log"]}}`)
	u.write("../a.log", syslog(tornSpool))
	u.prints(u.run("", "triage", "--changes"), 0, "torn")
	u.write("../a.log.1", syslog(tornSpool, tornSpool, "backup: "+unusable))
	u.write("../a.log", syslog("mailer: cannot reach the relay"))

	unheard := u.command("triage", "--changes")
	closed, err := os.Open(os.DevNull) // it cannot be written
	u.must(err)
	defer closed.Close()
	unheard.Stdout = closed
	if unheard.Run() == nil {
		t.Error("a run that could not print has succeeded")
	}
	u.prints(u.run("", "doctor", "--changes", "--triage"), 0, "a.log.1:3", "cannot reach", "!torn")
	if out := u.run("", "triage", "--changes"); out != (outcome{}) {
		t.Errorf("with nothing new: %+v", out)
	}
	if kept := u.read("local/triage/told.json"); strings.Contains(kept, "relay") {
		t.Errorf("a log's text was stored: %s", kept)
	}
	u.prints(u.run("", "schedule", "install", "--with", "systemd", "--print"), 0, "--triage")
}

func TestFollowGoesOnWhileALogIsRotated(t *testing.T) {
	u := newOperator(t)
	path := u.write("../a.log", syslog(tornSpool))
	follow := u.command("triage", "--follow", "--json", "a.log")
	stdout, err := follow.StdoutPipe()
	u.must(err)
	u.must(follow.Start())
	defer func() { _, _ = follow.Process.Kill(), follow.Wait() }()
	rows := bufio.NewScanner(stdout)
	next := func(want string) {
		t.Helper()
		if !rows.Scan() || !strings.Contains(rows.Text(), want) {
			t.Fatalf("got %s, want %s", rows.Text(), want)
		}
	}
	next("torn")
	u.must(os.Rename(path, filepath.Join(u.home, "a.log.1")))
	u.write("../a.log", syslog(tornSpool, "backup: "+unusable))
	next("Unusable")
	u.prints(u.run(syslog(tornSpool, tornSpool), "triage", "--follow"), 0, "torn")
}

func TestAKnownWarningDoesNotExplainANewError(t *testing.T) {
	u := newOperator(t)
	output := vanished + "\ngpg: backup@shop: skipped: Unusable public key\n" + unusable + "\n"
	u.write("../output", output)
	u.prints(u.run("", "run", "--", "sh", "-c", "cat output; exit 2"), 2, "also has these", "NEW", "(harmless)", "!looks like")
	u.prints(u.run("", "failures", "list", "--all"), 0, "gpg", "!noted")
	u.prints(outcome{stdout: u.recalls(output)}, 0, "no note on: gpg", "note rsync", "not why the command failed")

	u.write("../output", unusable+"\nretrying\n"+tornSpool+"\n")
	u.prints(u.run("", "run", "--", "sh", "-c", "cat output; exit 2"), 2, "looks like the note spool", "NEW")
}

func TestEveryDoorShowsSeveralFaults(t *testing.T) {
	u := newOperator(t)
	log := syslog(tornSpool, "cron: started", "backup: fatal error: <i>"+unusable)
	found := result[triaged](u, log, "search", "-")
	if !found.Confident || found.Notes[0].ID != "spool" || found.rows() != "new 1×3, known 1×1 spool" {
		t.Errorf("%+v", found)
	}
	u.prints(u.run(log, "search"), 0, "1 new, 1 known", "for one of them")
	u.prints(u.run(syslog(tornSpool), "search", "--json"), 0, `!"faults"`)
	u.connect().gets("fieldnote_search", `{"query":`+quoted(log)+`}`, `"state":"new"`, `"note":"spool"`)
	page := u.serve().expect("GET /?q="+url.QueryEscape(log), "", 200).body
	u.prints(outcome{stdout: page}, 0, "1 new, 1 known", `name="fault"`, "&lt;i&gt;gpg", "!This is it")
}

func TestARowHasTheRemedyOfAMendedFailure(t *testing.T) {
	u := newOperator(t)
	u.write("../start", "test -d ledger || { echo \"ledgerd: cannot open the folder 'ledger' for its archive: No such file or directory\"; exit 1; }\n")
	for _, command := range []string{"sh start", "mkdir ledger", "sh start"} {
		u.run("", append([]string{"run", "--"}, strings.Fields(command)...)...)
	}
	got := result[triaged](u, syslog("ledgerd: cannot open the folder 'ledger' for its archive: No such file or directory"), "triage")
	if got.rows() != "remedy 1×1" || !strings.Contains(got.Faults[0].Fix, "mkdir ledger") {
		t.Errorf("%+v", got)
	}
}
