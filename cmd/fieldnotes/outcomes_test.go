package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// withLedgerNote gives the user a note on ledgerError, which was written yesterday.
func (u *user) withLedgerNote(fields, fix string) *user {
	u.write("notes/ledger.md", "---\ntitle: The ledger needs another mode\n"+fields+"---\n## Symptom\n\n```\n"+ledgerError+"\n```\n\n## Fix\n\n"+fix+"\n")
	yesterday := time.Now().AddDate(0, 0, -1)
	u.must(os.Chtimes(filepath.Join(u.store, "notes/ledger.md"), yesterday, yesterday))
	return u
}

// meetsLedger fails, and runs the commands. A "make" among them fails again, but for the last.
func (u *user) meetsLedger(id string, commands ...string) {
	u.Helper()
	c := u.chat(id)
	if told := c.ran("make", 2, ledgerError); !strings.Contains(told, "id: ledger") {
		u.Fatalf("the note did not arrive: %q", told)
	}
	for i, command := range commands {
		if command == "make" && i < len(commands)-1 {
			c.ran(command, 2, ledgerError)
		} else {
			c.ran(command, 0, "")
		}
	}
}

func TestWhatCameOfANote(t *testing.T) {
	const twoCommands = "Run `zorbctl mode set wal`, and then:\n\n```sh\n$ systemctl restart zorb\n```"
	for name, c := range map[string]struct {
		fix      string
		commands []string
		want     string
	}{
		"its command":            {twoCommands, []string{"sudo zorbctl mode set wal", "make"}, "helped"},
		"its second command":     {twoCommands, []string{"zorbctl mode set wal", "make", "systemctl restart zorb", "make"}, "helped"},
		"its words":              {"Restart the zorb service.", []string{"systemctl restart zorb", "make"}, "helped"},
		"its file":               {"Set `ledger = wal` in app.conf.", []string{"sed -i s/off/wal/ app.conf", "make"}, "helped"},
		"its flag":               {"Pass `--journal=wal`.", []string{"make --journal=wal"}, "helped"},
		"in vain":                {twoCommands, []string{"zorbctl mode set wal", "make", "ls"}, "failed"},
		"in vain, and another":   {twoCommands, []string{"zorbctl mode set wal", "make", "zorbctl db migrate", "make"}, "failed $ zorbctl db migrate"},
		"another":                {twoCommands, []string{"zorbctl db migrate", "make"}, "passed-over $ zorbctl db migrate"},
		"another, against words": {"Move the ledger to its new mode.", []string{"zorbctl db migrate", "make"}, ""},
		"one like its own":       {twoCommands, []string{"service restart zorb", "make"}, "helped"},
		"one on the same thing":  {twoCommands, []string{"pkill -HUP zorb", "make"}, ""},
		"nothing changed":        {twoCommands, []string{"make"}, ""},
		"it is not run again":    {twoCommands, []string{"zorbctl mode set wal"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t).patient().withLedgerNote("", c.fix)
			u.meetsLedger("a", c.commands...)
			type shown struct {
				Recalled struct {
					Outcomes []struct {
						Result  string
						Instead []string
					}
				}
			}
			var got []string
			for _, o := range result[shown](u, "", "show", "ledger").Recalled.Outcomes {
				got = append(append(got, o.Result), o.Instead...)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("the outcomes are %q", got)
			}
		})
	}
}

func TestDoctorNamesANoteThatStoppedHelpingUntilItIsUpdated(t *testing.T) {
	u := newUser(t).patient().withLedgerNote("date: 2026-01-02\nsummary: s\n", "Run `zorbctl mode set wal`.")
	doctor := func() string { return u.run("", "doctor").stdout }
	u.meetsLedger("a", "zorbctl mode set wal", "make")
	if u.meetsLedger("b", "zorbctl db migrate", "make"); !strings.HasPrefix(doctor(), "All is well") {
		t.Errorf("after it was passed over once: %s", doctor())
	}
	if u.meetsLedger("c", "zorbctl db migrate", "make"); !strings.Contains(doctor(), "ledger: it was passed over 2 times in a row") {
		t.Errorf("after it was passed over twice: %s", doctor())
	}
	if u.meetsLedger("d", "zorbctl mode set wal", "make"); !strings.HasPrefix(doctor(), "All is well") {
		t.Errorf("after it helped again: %s", doctor())
	}
	u.meetsLedger("e", "zorbctl mode set wal", "make", "zorbctl db migrate", "make")
	const update = "If that does not help: run `zorbctl db migrate`."
	for _, want := range []string{"Needs attention", "ledger: its fix was tried and failed 1 time", "fieldnotes set ledger --append '" + update + "'"} {
		if !strings.Contains(doctor(), want) {
			t.Errorf("%q is not in %s", want, doctor())
		}
	}
	if shown, want := u.run("", "show", "ledger").stdout, "helped 2 of 5 times, last on "+time.Now().Format("2 January"); !strings.Contains(shown, want) {
		t.Errorf("%q is not in %s", want, shown)
	}
	if u.run("", "set", "ledger", "--append", update); !strings.HasPrefix(doctor(), "All is well") {
		t.Errorf("after the update: %s", doctor())
	}
	u.run("", "failures", "forget", "--all")
	if kept, _ := contents(filepath.Join(u.store, "local")); strings.Contains(fmt.Sprint(kept), "db migrate") {
		t.Error("a forgotten failure's step is still kept")
	}
}

func TestANoteArrivesForAnErrorBehindTheAnswerNo(t *testing.T) {
	u := newUser(t).patient().withLedgerNote("", "Tune it.")
	if told := u.chat("a").ran("test -n $MODE", 1, ledgerError); !strings.Contains(told, "id: ledger") || len(u.failures()) > 0 {
		t.Errorf("it heard %q, and %+v are kept", told, u.failures())
	}
}

func TestARetiredNoteArrivesAsHistory(t *testing.T) {
	u := newUser(t).patient().withLedgerNote("status: fixed-upstream\nfixed_in: zorb 2.4\n", "Run `zorbctl downgrade`.")
	atTerminal := u.run("", "run", "--", "sh", "-c", "echo '"+ledgerError+"'; exit 2").stderr
	for _, told := range []string{u.chat("a").ran("make", 2, ledgerError), atTerminal} {
		if !strings.Contains(told, "This was fixed upstream in zorb 2.4.") || strings.Contains(told, "downgrade") {
			t.Errorf("it arrived as %q", told)
		}
	}
	u.chat("a").ran("zorbctl db migrate && make", 0, "")
	if told := u.chat("b").ran("make", 2, ledgerError); !strings.Contains(told, "fixed upstream") || !strings.Contains(told, "$ zorbctl db migrate") {
		t.Errorf("with a remedy it arrived as %q", told)
	}
	if found := u.run(ledgerError, "search").stdout; !strings.Contains(found, "Its fix was: Run") {
		t.Errorf("a search gave %s", found)
	}
}
