package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const ledgerError = "zorbd: error: the ledger journal mode is unsupported"

// noticed gets the notice that comes with the first failure out of the way.
func (u *user) noticed() *user {
	u.run("", "run", "--", "false")
	return u
}

func (u *user) chat(id string) chat { return chat{user: u, id: id, dir: filepath.Join(u.home, id)} }

func (u *user) onlyFailure() keptFailure {
	u.Helper()
	all := u.failures()
	if len(all) != 1 {
		u.Fatalf("the failures are %+v", all)
	}
	return all[0]
}

// mends fails with an output, runs a command, and passes.
func (c chat) mends(output, command string) {
	c.ran("make", 2, output)
	c.ran(command, 0, "")
	c.ran("make", 0, "")
}

func TestWhatCountsAsAPassAndAsAStep(t *testing.T) {
	type run struct {
		command string
		exit    int
		output  string
	}
	for name, c := range map[string]struct {
		then         []run
		state, steps string
	}{
		"nothing changed":   {[]run{{"git status", 0, ""}, {"ls x", 2, "ls: no such file"}, {"make", 0, ""}}, "flaky", ""},
		"behind a pipe":     {[]run{{"rm a", 0, ""}, {"make 2>&1 | tail -5", 0, "done"}}, "fixed", "rm a"},
		"hidden failure":    {[]run{{"rm a", 0, ""}, {"make 2>&1 | tail -5", 0, ledgerError}}, "open", ""},
		"hidden by echo":    {[]run{{"rm a", 0, ""}, {"make; echo $?", 0, ledgerError + "\n2"}}, "open", ""},
		"in one line":       {[]run{{"rm a && ls && make > out.log", 0, ""}}, "fixed", "rm a"},
		"with a variable":   {[]run{{"CC=clang make", 0, ""}}, "fixed", "CC=clang make"},
		"in another folder": {[]run{{"rm a", 0, ""}, {"cd sub && make", 0, ""}}, "open", ""},
		"another command":   {[]run{{"make clean", 0, ""}}, "open", ""},
		"no failures":       {[]run{{"grep -q x y", 1, ""}, {"test -f a", 1, ""}, {"make", 130, "Interrupt"}}, "open", ""},
		"unlisted programs": {[]run{
			{"frob list", 0, ""}, {"frob --version", 0, "1.0"}, {"frob db", 0, "3 tables"}, {"frob cache purge", 0, "ok"},
			{"frob -z db", 0, ""}, {"frob db2", 0, "Created db2"}, {"make", 0, ""},
		}, "fixed", "frob cache purge;frob -z db;frob db2"},
		"only an unclear one": {[]run{{"./bootstrap", 0, "all set"}, {"make", 0, ""}}, "fixed", "./bootstrap"},
	} {
		t.Run(name, func(t *testing.T) {
			chat := newUser(t).patient().chat("a")
			for _, r := range append([]run{{"make", 2, ledgerError}}, c.then...) {
				chat.ran(r.command, r.exit, r.output)
			}
			kept := chat.onlyFailure()
			var steps []string
			for _, step := range kept.Steps {
				steps = append(steps, step.Command)
			}
			if kept.State != c.state || strings.Join(steps, ";") != c.steps {
				t.Errorf("it is %+v", kept)
			}
		})
	}
}

func TestOffersAreFewAndKeepDiffsAtHome(t *testing.T) {
	u := newUser(t).patient()
	first := u.chat("shop")
	if reply := first.send(first.shellEvent("make", 2, ledgerError)); !strings.Contains(reply.SystemMessage, "stops that") {
		t.Errorf("the first failure gave %+v", reply)
	}
	first.edited("app.conf", "ledger = off", "ledger = wal\n"+strings.Repeat("more = text\n", 500))
	first.ran("make", 0, "")
	if told := first.ran("make", 2, ledgerError); told != "" {
		t.Errorf("the chat that fixed it heard %q", told)
	}
	next := chat{user: u, id: "next", dir: first.dir}
	if told := next.ran("make", 2, ledgerError); !strings.Contains(told, "+ledger = wal") || len([]rune(told)) >= 700 {
		t.Errorf("the same project heard %q", told)
	}
	if told := next.ran("make", 0, ""); !strings.Contains(told, "has come back and has no note") {
		t.Errorf("after it passed again: %q", told)
	}
	others := []string{
		"quuxd: fatal: the flux capacitor socket has wedged", "blorp: error: manifest checksum mismatch in vendored tree",
		"frobd: error: replica quorum cannot be reached today",
	}
	for _, output := range others {
		first.mends(output, "rm state")
	}
	far, offers := u.chat("blog"), 0
	for _, output := range slices.Concat([]string{ledgerError, ledgerError}, others) {
		told := far.ran("make", 2, output)
		if offers += strings.Count(told, "passed after"); strings.Contains(told, "wal") {
			t.Errorf("another project heard %q", told)
		}
	}
	if offers != 3 {
		t.Errorf("a chat had %d offers", offers)
	}
}

func TestAnotherPackageBarsARemedyAndAnotherFileDoesNot(t *testing.T) {
	u := newUser(t).patient()
	u.chat("a").mends(fmt.Sprintf(noModule, "cv2"), "pip install opencv-python")
	if told := u.chat("b").ran("make", 2, fmt.Sprintf(noModule, "requests")); told != "" {
		t.Errorf("another package gave %q", told)
	}
	const noDirectory = "zorbd: error: cannot create the ledger snapshot in %s because its parent is absent"
	u.chat("a").mends(fmt.Sprintf(noDirectory, "var/one.db"), "touch var/one.db")
	if told := u.chat("b").ran("make", 2, fmt.Sprintf(noDirectory, "var/two.db")); !strings.Contains(told, "two.db now") {
		t.Errorf("another file gave %q", told)
	}
}

func TestNoSecretAndNoPrivateFileReachesTheDisk(t *testing.T) {
	u := newUser(t).patient()
	c, token := u.chat("a"), "ghp_"+strings.Repeat("Z7", 18)
	c.ran("DB_PASS=Z7Z7 make", 2, ledgerError+" "+strings.Repeat("x", 930)+" "+token+"\n.env:3:COLOUR=Z7\npassword: Z7Z7Z7Z7")
	c.edited(".env", "COLOUR=red", "COLOUR=Z7")
	c.edited("app.yml", "", strings.Repeat("y", 1985)+" "+token)
	for _, command := range []string{
		"echo COLOUR=Z7 >> .env", "cat > api/.env.local <<EOF\nCOLOUR=Z7\nEOF", "sed -i s/red/Z7/ .env",
		"printf Z7 | tee tls.key", `python3 -c "open('.env','a').write('Z7')"`, "frob login --password Z7Z7",
		"frob set " + strings.Repeat("z", 980) + " " + token,
	} {
		c.ran(command, 0, "")
	}
	c.ran("cat .env && frob", 1, "COLOUR=Z7\nfrob: error: no such colour")
	check := func() {
		files, err := contents(u.home)
		u.must(err)
		for name, text := range files {
			if at := strings.Index(text, "Z7"); at >= 0 {
				t.Errorf("%s holds %q", name, text[max(0, at-40):at+2])
			}
		}
	}
	check()
	c.ran("DB_PASS=Z7Z7 make", 0, "")
	if hits := u.search(ledgerError).Notes; len(hits) != 1 || !strings.Contains(hits[0].Fix, "edit .env") {
		t.Errorf("the hits are %+v", hits)
	}
	check()
	u.must(filepath.Walk(filepath.Join(u.store, "local/failures"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
	if u.read("local/.gitignore") != "*\n" {
		t.Error("git does not ignore local/")
	}
}

func TestEachSwitchKeepsNothing(t *testing.T) {
	for name, turnOff := range map[string]func(*user) []string{
		"read-only": func(*user) []string { return []string{"--read-only"} },
		"setting":   func(u *user) []string { u.write("config.jsonc", `{"field-notes":{"failures":false}}`); return nil },
		"ai off":    func(u *user) []string { u.run("", "ai", "off"); return nil },
		"the user's setting against the store's": func(u *user) []string {
			u.write("../.config/fieldnotes/config.jsonc", `{"field-notes":{"failures":false}}`)
			u.write("config.jsonc", `{"field-notes":{"failures":true}}`)
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t).patient()
			flags := turnOff(u)
			u.isSilent(failure("c", ledgerError), append(flags, "claude")...)
			if name != "ai off" {
				u.run("", append(flags, "run", "--", "false")...)
			}
			if _, err := os.Stat(filepath.Join(u.store, "local/failures")); err == nil {
				t.Error("something was kept")
			}
		})
	}
}

func TestChatsAtOnceLoseNothing(t *testing.T) {
	u := newUser(t).patient()
	const chats, rounds = 4, 5
	var all sync.WaitGroup
	for i := range chats {
		all.Go(func() {
			c := u.chat(fmt.Sprint("chat", i))
			for range rounds {
				c.ran("make", 2, ledgerError)
			}
			c.ran("frob", 1, fmt.Sprintf("frob: error: unknown flag --k%c", 'a'+i))
			c.ran("rm "+c.id, 0, "")
			c.ran("frob", 0, "")
		})
	}
	all.Wait()
	kept := u.failures()
	if len(kept) != chats+1 || kept[0].Count != chats*rounds {
		t.Fatalf("the failures are %+v", kept)
	}
	for _, own := range kept[1:] {
		letter := own.Lines[0][len(own.Lines[0])-1]
		if !slices.Equal(own.Steps, []keptStep{{Command: fmt.Sprint("rm chat", letter-'a')}}) {
			t.Errorf("one chat's failure is %+v", own)
		}
	}
}

// The record's dates move to today, or it would expire.
func TestReleasedFailureOpens(t *testing.T) {
	u := newUser(t).patient()
	files, err := contents("testdata/releases/2/user-store")
	u.must(err)
	for name, text := range files {
		u.write(name, regexp.MustCompile(`\d{4}-\d\d-\d\dT`).ReplaceAllString(text, time.Now().AddDate(0, 0, -2).Format("2006-01-02T")))
	}
	want := []keptStep{{Command: "rm -r cache"}, {File: "app.conf", Diff: "-ledger = off\n+ledger = wal"}}
	if kept := u.onlyFailure(); kept.State != "fixed" || !slices.Equal(kept.Steps, want) || len(kept.Tried) != 1 {
		t.Errorf("it is %+v", kept)
	}
	if told := u.chat("a").ran("make", 2, ledgerError); !strings.Contains(told, "rm -r cache") || u.onlyFailure().Count != 3 {
		t.Errorf("when it came back: %q", told)
	}
}

func TestANewerRecordIsLeftAloneAndADamagedOneReplaced(t *testing.T) {
	u := newUser(t).patient()
	u.chat("a").ran("make", 2, ledgerError)
	name := "local/failures/" + u.onlyFailure().ID + ".json"
	u.write(name, `{"version": 99}`)
	u.chat("a").ran("make", 2, ledgerError)
	if out := u.run("", "failures", "list"); u.read(name) != `{"version": 99}` || !strings.Contains(out.stderr, "newer fieldnotes") {
		t.Errorf("the list gave %+v", out)
	}
	u.write(name, `{"version": 1, "id`)
	if u.chat("a").ran("make", 2, ledgerError); u.onlyFailure().Count != 1 {
		t.Errorf("it is %+v", u.onlyFailure())
	}
}
