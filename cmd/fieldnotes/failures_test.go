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
	told := next.ran("make", 2, ledgerError)
	if !strings.Contains(told, "edit app.conf\n|   -ledger = off") || strings.Count(told, "\n") >= 5 {
		t.Errorf("the same project heard %q", told)
	}
	if told := next.ran("make", 2, ledgerError); told != "" {
		t.Errorf("the second time it heard %q", told)
	}
	next.edited("app.conf", "ledger = off", "ledger = wal")
	if told := next.ran("make", 0, ""); !strings.Contains(told, "has come back, and has no note") {
		t.Errorf("after it passed again: %q", told)
	}
	far := u.chat("blog")
	if told := far.ran("make", 2, ledgerError); told != "" {
		t.Errorf("another project heard %q", told)
	}
	offers := 0
	for _, program := range []string{"quux", "blorp", "frob", "zap"} {
		output := "bash: " + program + ": command not found"
		first.mends(output, "apt-get install "+program)
		offers += strings.Count(far.ran("make", 2, output), "apt-get install "+program)
	}
	if offers != 3 {
		t.Errorf("a chat had %d offers", offers)
	}
}

func TestAPersonIsOfferedWhatTheyFoundInTheSameTerminal(t *testing.T) {
	u := newUser(t).patient()
	u.run("", "run", "--", "touch", "out/a")
	u.run("", "run", "--", "mkdir", "out")
	u.run("", "run", "--", "touch", "out/a")
	u.must(os.RemoveAll(filepath.Join(u.home, "out")))
	if told := u.run("", "run", "--", "touch", "out/a").stderr; !strings.Contains(told, "it passed after:\n  $ mkdir out") {
		t.Errorf("the terminal showed %s", told)
	}
}

func TestASearchIsNotSureOfTheRemedyForAnotherName(t *testing.T) {
	u := newUser(t).patient()
	const noParent = "zorbd: error: cannot create the ledger snapshot in %s because its parent is absent"
	u.chat("a").mends(fmt.Sprintf(noParent, "var/one.db"), "zorbctl prepare")
	for file, isSure := range map[string]bool{"var/one.db": true, "var/two.db": false} {
		if answer := u.search(fmt.Sprintf(noParent, file)); answer.Confident != isSure {
			t.Errorf("%s gave %+v", file, answer)
		}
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
	u.chat("b").mends("zorbd: error: no colour is set in .env", "echo COLOUR=Z7 >> .env")
	if hits := u.search("no colour is set").Notes; len(hits) != 1 || !strings.Contains(hits[0].Fix, "edit .env") {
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
	// Neither step is tied to the error.
	if hits := u.search(ledgerError).Notes; len(hits) > 0 {
		t.Errorf("a search gave %+v", hits)
	}
	if told := u.chat("a").ran("make", 2, ledgerError); told != "" || u.onlyFailure().Count != 3 {
		t.Errorf("when it came back: %q", told)
	}
	name := "local/failures/" + u.onlyFailure().ID + ".json"
	u.write(name, strings.Replace(strings.Replace(u.read(name), `"version":2`, `"version":1`, 1), "rm -r cache", "service zorbd reload", 1))
	if told := u.chat("b").ran("make", 2, ledgerError); !strings.Contains(told, "service zorbd reload") || strings.Contains(told, "app.conf") {
		t.Errorf("with a step that names the program: %q", told)
	}
}

// The dates move to today, or the record would expire.
func TestFailureOfFormat2Opens(t *testing.T) {
	u := newUser(t).patient()
	files, err := contents("testdata/releases/3/user-store")
	u.must(err)
	for name, text := range files {
		u.write(name, regexp.MustCompile(`\d{4}-\d\d-\d\dT`).ReplaceAllString(text, time.Now().AddDate(0, 0, -2).Format("2006-01-02T")))
	}
	shown := u.run("", "failures", "show", u.onlyFailure().ID).stdout
	for _, want := range []string{"It worked with `--journal=wal` (2 times so far", "It passed after (1 time so far", "+ledger = wal", "$ zorbctl restart"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not in %s", want, shown)
		}
	}
	if told := u.chat("a").ran("zorb open books", 2, ledgerError); !strings.Contains(told, "with `--journal=wal`") || u.onlyFailure().Count != 5 {
		t.Errorf("when it came back: %q", told)
	}
}

func TestACorrectionReachesTheBriefTheListAndANote(t *testing.T) {
	u := newUser(t).patient()
	for _, id := range []string{"one", "two"} {
		c := chat{user: u, id: id, dir: u.home}
		c.ran("zorb open books", 2, ledgerError)
		c.ran("zorb open --journal=wal books", 0, "")
		c.ran("zrob", 127, "bash: zrob: command not found")
		c.ran("zorb", 0, "")
	}
	next := chat{user: u, id: "three", dir: u.home}
	opening := next.send(next.event("SessionStart", "", `"source":"startup"`)).HookSpecificOutput.AdditionalContext
	if !strings.Contains(opening, "\n| \""+ledgerError+"\" worked with `--journal=wal`") || strings.Contains(opening, "zrob") {
		t.Errorf("the next chat starts with %q", opening)
	}
	list, all := u.run("", "failures", "list").stdout, u.run("", "failures", "list", "--all").stdout
	if !strings.Contains(list, "worked with `--journal=wal` (2 times so far)\n1 failure of work in progress") || !strings.Contains(all, "zrob") || len(u.failures()) != 2 {
		t.Errorf("the list is %s, and in full %s", list, all)
	}
	id := result[struct{ ID string }](u, "", "new", "--from-failure", u.failures()[0].ID).ID
	if want := "## Fix\n\nIt works with `--journal=wal`.\n\nRun `zorb open --journal=wal books`."; !strings.Contains(u.read("notes/"+id+".md"), want) {
		t.Errorf("the note is %s", u.read("notes/"+id+".md"))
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
