package failures

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/format/failed"
)

const (
	noKiln    = "bash: line 1: kiln: command not found"
	noGlaze   = "Traceback (most recent call last):\n  File \"fire.py\", line 1, in <module>\nModuleNotFoundError: No module named 'glaze'"
	badMode   = "zorbd: error: the ledger journal mode is unsupported"
	noProfile = "zorb: error: every target is excluded by the active profile"
	staleLock = "zorb: error: the lock file is out of date\nRun `zorb lock refresh` to update it."
	badFlag   = "error: unknown option '--terse'\nUsage: zorb report [OPTIONS] NAME\n  --brief   fail if there is no error"
)

// Each chat meets a failure and mends it. Then the first command fails alike in the next chat.
func TestWhatTheNextChatIsOffered(t *testing.T) {
	for name, c := range map[string]struct {
		moves []move
		// want is part of the offer, or "" for silence. It never has shuns.
		want, shuns string
	}{
		"a flag added": {
			moves: []move{fails("zorb build app", noProfile), runs("zorb build --profile=full app")},
			want:  "worked with `--profile=full` (1 time so far):\n$ zorb build --profile=full app",
		},
		"a flag dropped": {
			moves: []move{fails("zorb report --terse sales", badFlag), prints("zorb report sales", "3 rows")},
			want:  "worked without `--terse`",
		},
		"a flag replaced, in one stage of a compound command": {
			moves: []move{
				fails("git fetch && zorb report --terse sales | tail -3", badFlag),
				prints("zorb report --brief sales | head", "3 rows"),
			},
			want: "with `--brief` in place of `--terse`", shuns: "head",
		},
		"another program": {
			moves: []move{fails("kiln -C vase.bin", noKiln), prints("oven -x vase.bin", "00 01")},
			want:  "with `oven` in place of `kiln`",
		},
		"a variable in front": {
			moves: []move{fails("zorb build app", noProfile), runs("PROFILE=full zorb build app")},
			want:  "with `PROFILE=full`",
		},
		"a look is no correction":           {moves: []move{fails("kiln vase.bin", noKiln), prints("ls -l vase.bin", "vase.bin")}},
		"another job is no correction":      {moves: []move{fails("zorb build app", noProfile), runs("zorb build docs")}},
		"force is no correction":            {moves: []move{fails("zorb build app", noProfile), runs("zorb build --force app")}},
		"a typo is not worth telling":       {moves: []move{fails("klin vase.bin", "bash: klin: command not found"), runs("kiln vase.bin")}},
		"a word of the sentence is no name": {moves: []move{fails("zorb run target", noProfile), runs("zorb run lint")}},
		"a correction that comes late is none": {moves: []move{
			fails("zorb build app", noProfile), runs("ls"), runs("ls a"), runs("ls b"), runs("ls c"), runs("zorb build --profile=full app"),
		}},
		"the step that names the name, among others": {
			moves: []move{
				fails("python3 fire.py", noGlaze), runs("nginx -s stop"), runs("pip install glaze"),
				edits("README.md", "a", "b"), runs("python3 fire.py"),
			},
			want: "it passed after:\n$ pip install glaze", shuns: "nginx",
		},
		"a step that names it, with no second run": {
			moves: []move{fails("python3 fire.py", noGlaze), runs("pip install glaze==2.1")},
			want:  "did not come again after:\n$ pip install glaze==2.1",
		},
		"the step that the error proposed": {
			moves: []move{fails("zorb build", staleLock), runs("mkdir out"), runs("zorb lock refresh"), runs("zorb build")},
			want:  "$ zorb lock refresh", shuns: "mkdir",
		},
		"the only change": {
			moves: []move{fails("make", badMode), runs("git status"), runs("zorbctl migrate"), runs("make")},
			want:  "$ zorbctl migrate", shuns: "git",
		},
		"two changes, and neither is tied": {moves: []move{fails("make", badMode), runs("zorbctl migrate"), runs("touch x.h"), runs("make")}},
		"the error goes, and another comes": {
			moves: []move{fails("python3 fire.py", noGlaze), runs("pip install glaze"), fails("python3 fire.py", badMode)},
			want:  "$ pip install glaze",
		},
		"an attempt in vain": {
			moves: []move{
				fails("make", badMode), runs("zorbctl restart"), fails("make", badMode), runs("zorbctl migrate"), runs("make"),
			},
			want: "$ zorbctl migrate", shuns: "restart",
		},
		"a commit and a push": {moves: []move{fails("make", badMode), runs("git commit -am x && git push"), runs("make")}},
		"a stash":             {moves: []move{fails("make", badMode), runs("git stash"), runs("make")}},
		"a stash that the error asks for": {
			moves: []move{
				fails("git pull", "error: cannot pull with rebase: You have unstaged changes."), runs("git stash"), runs("git pull"),
			},
			want: "$ git stash",
		},
		"a removal beside the point": {moves: []move{fails("make", badMode), runs("rm -rf data"), runs("make")}},
		"a removal of what the error names": {
			moves: []move{fails("make", "zorbd: error: cannot create run/zorb.pid: file exists"), runs("rm run/zorb.pid"), runs("make")},
			want:  "$ rm run/zorb.pid",
		},
		"a removal of what the error has in words": {
			moves: []move{fails("make", "zorbd: error: the spool lock is held"), runs("rm spool.lock"), runs("make")},
			want:  "$ rm spool.lock",
		},
		"a job number":     {moves: []move{fails("make", badMode), runs("kill %1"), runs("make")}},
		"a temporary name": {moves: []move{fails("make", badMode), runs("cp /tmp/tmp.Xq3 app.conf"), runs("make")}},
		"a file that is written through the shell is described": {
			moves: []move{fails("make", badMode), runs("cat > site.conf <<EOF\nledger = wal\nEOF"), runs("make")},
			want:  "rewrote `site.conf`", shuns: "EOF",
		},
		"an edit of a setting": {
			moves: []move{fails("make", badMode), edits("app.conf", "ledger = off", "ledger = wal"), runs("make")},
			want:  "edit app.conf\n  -ledger = off\n  +ledger = wal",
		},
		"work in progress": {moves: []move{
			edits("pot.go", "a", "b"), fails("go build", "./pot.go:4:2: undefined: lid"),
			edits("pot.go", "b\n", "func lid() {\n\tseal()\n}\n"), runs("go build"),
		}},
		"a command that does not parse": {moves: []move{fails("make 'a", badMode), runs("zorbctl migrate"), runs("make 'a")}},
		"an output that is binary":      {moves: []move{fails("make", badMode+"\n\x00\x01\xff"), runs("zorbctl migrate"), runs("make")}},
		"an output that is cut before its error": {moves: []move{
			fails("make", "compiling a\n[... 9000 characters truncated ...]\nmake: *** [all] Error 2"), runs("zorbctl migrate"), runs("make"),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			first := newTalk(t)
			first.does(c.moves...)
			failing := c.moves[slices.IndexFunc(c.moves, func(m move) bool { return m.exit != 0 })]
			got := first.next("second").does(failing).words()
			if c.want == "" && got != "" || !strings.Contains(got, c.want) || c.shuns != "" && strings.Contains(got, c.shuns) {
				t.Errorf("the offer is %q; want %q", got, c.want)
			}
			if lines := strings.Count(got, "\n") + 2; lines > 5 {
				t.Errorf("with its closing line the offer has %d lines: %s", lines, got)
			}
		})
	}
}

func TestAnOfferNeedsTheSameErrorAndNotTheSameCommand(t *testing.T) {
	first := newTalk(t)
	first.does(fails("kiln vase.bin", noKiln), runs("apt-get install -y kiln"), runs("kiln vase.bin"))
	for i, c := range []struct {
		move
		isSame bool
	}{
		{fails("kiln --hot jug.bin", "zsh: command not found: kiln"), true},
		{prints("cd out && kiln jug.bin | tail -1", "/bin/sh: 1: kiln: not found"), true},
		{fails("wheel vase.bin", "bash: line 1: wheel: command not found"), false},
		{prints("cat build.log", noKiln), false},
	} {
		got := first.elsewhere(string(rune('a' + i))).does(c.move).words()
		if strings.Contains(got, "apt-get install -y kiln") != c.isSame {
			t.Errorf("%q was offered %q", c.command, got)
		}
	}
}

func TestEditsAndFilesStayInTheirProject(t *testing.T) {
	for name, step := range map[string]move{
		"an edit":                   edits("app.conf", "ledger = off", "ledger = wal"),
		"an edit through the shell": runs("sed -i s/off/wal/ app.conf"),
		"a command on its file":     runs("zorbctl apply conf/wal.yml"),
	} {
		t.Run(name, func(t *testing.T) {
			first := newTalk(t)
			first.does(fails("make", badMode), step, runs("make"))
			if got := first.elsewhere("blog").ran("make", 1, badMode).words(); got != "" {
				t.Errorf("another project was offered %q", got)
			}
			if got := first.next("second").ran("make", 1, badMode).words(); !strings.Contains(got, "wal") {
				t.Errorf("its own project was offered %q", got)
			}
		})
	}
}

func TestACorrectionTravelsWithoutItsCommand(t *testing.T) {
	first := newTalk(t)
	first.does(fails("zorb report --terse payroll", badFlag), runs("zorb report payroll"))
	got := first.elsewhere("blog").ran("zorb report --terse posts", 1, badFlag).words()
	if !strings.Contains(got, "without `--terse`") || strings.Contains(got, "payroll") {
		t.Errorf("the offer is %q", got)
	}
}

func TestTextThatQuotesAnErrorIsNoFailure(t *testing.T) {
	for name, m := range map[string]move{
		"a log that is shown":  prints("tail -5 build.log", badMode),
		"a page of help":       prints("zorb --help | head", "Usage: zorb [OPTIONS]\n  -k, --keep-going   continue after an error, and do not fail"),
		"a diff":               prints("hub pr diff 3 | head", "@@ -1,2 +1,2 @@\n-\treturn errors.New(\"error: cannot open\")\n+\tpanic(\"fatal error: failed\")"),
		"a review comment":     prints("hub api comments | jq .", "{\n  \"body\": \"error: this cannot work, it fails with ENOENT\",\n  \"id\": 3\n}"),
		"a passing test's log": prints("zorb test 2>&1 | tail", "=== RUN TestRetry\nerror: connection refused, retrying\nok  \tshop/pay\t0.2s"),
		"a search with no hit": fails("grep -q x y", ""),
	} {
		t.Run(name, func(t *testing.T) {
			c := newTalk(t)
			if c.does(m); len(c.kept()) > 0 {
				t.Errorf("it is kept as %q", c.kept()[0].Headline)
			}
		})
	}
}

func TestTheHeadlineIsTheError(t *testing.T) {
	c := newTalk(t)
	c.ran("zorb check", 1, "?   \tshop/cmd\t[no test files]\nok  \tshop/pay\t0.2s\npay.go:3:1: result of `Close` is not checked (errs)\n1 issues:")
	if got := c.kept()[0].Headline; !strings.HasPrefix(got, "pay.go:3:1: result") {
		t.Errorf("the headline is %q", got)
	}
}

func TestAnAttemptWithAnErrorOfItsOwnIsOnlyTried(t *testing.T) {
	c := newTalk(t)
	c.does(
		fails("zorb build app", noProfile), fails("zorb build --all app", "error: unknown option '--all'"),
	)
	at := slices.IndexFunc(c.kept(), func(r *failed.Record) bool { return r.Headline == noProfile })
	if r := c.kept()[at]; len(r.Steps) > 0 || !slices.Equal(r.Tried, []failed.Step{{Command: "zorb build --all app"}}) {
		t.Errorf("it is %+v", r.Summary)
	}
}

func TestARemovalThatChangesTheErrorMendsNothing(t *testing.T) {
	c := newTalk(t)
	c.does(fails("make", badMode), runs("rm -rf build"), fails("make", "zorb: error: nothing has been configured yet"))
	if r := c.kept()[1]; r.Headline != badMode || r.State != failed.Open || len(r.Tried) != 1 {
		t.Errorf("it is %+v", r.Summary)
	}
}

func TestAnErrorThatWasWorkInProgressOnceStaysSo(t *testing.T) {
	c := newTalk(t)
	const unused = "./%s:4:2: \"fmt\" imported and not used"
	c.does(edits("pot.go", "a", "b"), fails("go build", fmt.Sprintf(unused, "pot.go")), edits("pot.go", "fmt\n", ""), runs("go build"))
	last := c.next("second").does(fails("go build", fmt.Sprintf(unused, "lid.go")), edits("lid.go", "fmt\n", ""), runs("go build"))
	if _, minor := Fold(c.kept()); minor != 1 || last.Ask != "" {
		t.Errorf("it is %+v, and gave %q", c.kept()[0].Summary, last.Ask)
	}
}

func TestEvidenceAddsUp(t *testing.T) {
	c := newTalk(t)
	offered := func(chat string) string { return c.next(chat).ran("python3 fire.py", 1, noGlaze).words() }
	mends := func(chat string, steps ...move) {
		c.next(chat).does(slices.Concat([]move{fails("python3 fire.py", noGlaze)}, steps, []move{runs("python3 fire.py")})...)
	}
	inVain := func(chat string) {
		c.next(chat).does(fails("python3 fire.py", noGlaze), runs("pip install glaze"), fails("python3 fire.py", noGlaze))
	}
	mends("a", runs("apt-get install -y glaze-dev"), runs("pip install glaze"))
	mends("b", runs("pip install -q glaze"))
	if got := offered("c"); !strings.Contains(got, "2 times so far") || strings.Contains(got, "apt-get") {
		t.Errorf("after two chats: %q", got)
	}
	mends("d", runs("conda install glaze"))
	if got := offered("e"); !strings.Contains(got, "pip install") || strings.Contains(got, "conda") {
		t.Errorf("with a weaker rival: %q", got)
	}
	if inVain("f"); !strings.Contains(offered("g"), "2 of 3 times") {
		t.Errorf("after one try in vain: %q", offered("h"))
	}
	if inVain("i"); !strings.Contains(offered("j"), "conda install glaze") {
		t.Errorf("after two tries in vain: %q", offered("k"))
	}
}

func TestOnlyWhatCameBackWithARemedyIsInTheBriefAndAsksForANote(t *testing.T) {
	c := newTalk(t)
	c.dir = c.ws.WorkDir
	correction := []move{fails("zorb build app", noProfile), runs("zorb build --profile=full app")}
	if last := c.does(correction...); last.Ask != "" || RecurringHere(c.ws) != nil {
		t.Errorf("the first time gave %+v and %+v", last, RecurringHere(c.ws))
	}
	for _, chat := range []string{"a", "b"} {
		if last := c.next(chat).does(fails("make", badMode), runs("make")); last.Ask != "" {
			t.Errorf("a failure with no remedy gave %q", last.Ask)
		}
	}
	c.elsewhere("blog").does(correction...)
	if got := RecurringHere(c.ws); got != nil {
		t.Errorf("another project's chat gave %+v", got)
	}
	if last := c.next("second").does(correction...); !strings.Contains(last.Ask, "--from-failure") {
		t.Errorf("the second time gave %+v", last)
	}
	want := `"` + noProfile + "\" worked with `--profile=full`"
	if got := RecurringHere(c.ws); len(got) != 1 || got[0].Line() != want {
		t.Errorf("the brief has %+v", got)
	}
}

func TestTheListLeadsWithWhatCameBackAndFoldsWorkInProgress(t *testing.T) {
	c := newTalk(t)
	for _, chat := range []string{"a", "b"} {
		c.next(chat).does(fails("kiln vase.bin", noKiln), runs("apt-get install kiln"), runs("kiln vase.bin"), fails("make", badMode))
	}
	c.does(fails("zorb build", staleLock), edits("pot.go", "a", "b"), fails("go build", "./pot.go:4:2: undefined: lid"))
	shown, minor := Fold(c.kept())
	var got []string
	for _, r := range shown {
		got = append(got, r.Headline)
	}
	if want := []string{noKiln, badMode, "zorb: error: the lock file is out of date"}; !slices.Equal(got, want) || minor != 1 {
		t.Errorf("the list is %q, and %d are folded", got, minor)
	}
	if top := MostRecurring(c.ws); len(top) != 1 || top[0].Headline != noKiln {
		t.Errorf("the most recurring are %+v", top)
	}
	if last := c.kept()[3]; last.Expired(last.LastSeen.Add(13*day)) || !last.Expired(last.LastSeen.Add(15*day)) {
		t.Errorf("work in progress stays for %v", last.Life())
	}
}
