package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

const noteShown = "Raise the quota."

func TestWatchedShellKeepsAFailureAndWhatMendsIt(t *testing.T) {
	inFishToo(t, func(u *user, shell string) {
		u.put("build",
			"#!/bin/sh\n[ -d out ] || { printf '\\033[31mld: cannot open output file out/app\\033[0m'; exit 2; }\n")
		s := u.shell(binary, "run")
		s.enter("./build", "[2]> ")
		s.enter("./build", "[2]> ") // bash's history leaves a repeat out
		s.enter("")
		s.enter("ls")
		s.enter("mkdir out")
		s.enter("./build", "[0]> ")
		kept := u.failures()
		const want = " ./build fixed  [ld: cannot open output file out/app] 2 [{mkdir out  }] []}]"
		if got := fmt.Sprint(kept); len(kept) != 1 || !strings.HasSuffix(got, want) {
			u.Errorf("kept %s, want %s", got, want)
		}
		s.enter("./upload", noteShown, "[3]> ")
		if shell == "fish" {
			s.enter(`echo "code $status"`, "code 3")
		} else {
			s.enter(`echo "code $? of $_"`, "code 3 of ./upload")
		}
		s.enter("./upload | cat", noteShown, "[0]> ")
		s.press("exit 7\r")
		if code := s.exitCode(); code != 7 || strings.Contains(s.text(), "fieldnotes=") {
			u.Errorf("it ended with %d after %q", code, s.text())
		}
	})
}

// The same keys in a plain shell and in a watched one must show the same bytes.
func TestWatchedShellShowsWhatAPlainOneDoes(t *testing.T) {
	inEachShell(t, func(u *user, shell string) {
		u.put(".profile", ". ~/.bashrc\nlate=profile\n")
		u.put(".zshenv", "early=zshenv\nsetopt interactive_comments\n")
		u.put(".zlogin", "late=zlogin\n")
		lines := []string{
			"hello", "hello", " echo unlisted", "# a comment", "", "true | (exit 4) | true",
			`echo "${PIPESTATUS[*]}$pipestatus"`,
			"echo one two", "echo $_", "history", "stty -a", "set -o", "shopt 2>/dev/null || setopt",
			"jobs", "ls /proc/self/fd",
			`echo "$SHLVL $- $HISTCONTROL $HISTFILE $ZDOTDIR $ENV $PROMPT_COMMAND $early $late"`, "printf 'no end'",
			"grep 'Sig[IB]' /proc/self/status", "set -u", "cd /", "pwd", "cat ~/.bash_history 2>/dev/null || true",
			`printf '\033]133;D;0\a\033]7;file:///x\033\\\377\n'`,
		}
		transcript := func(flags ...string) (shown []string) {
			s := u.shell(append([]string{shell}, flags...)...)
			for _, line := range lines {
				shown = append(shown, s.enter(line))
			}
			s.press("exit 0\r")
			s.exitCode()
			os.Remove(filepath.Join(u.home, ".bash_history"))
			return shown
		}
		plain := slices.Concat(transcript(), transcript("-l"))
		result[struct{}](u, "", "setup", "shell")
		for i, shown := range slices.Concat(transcript(), transcript("-l")) {
			if shown != plain[i] {
				u.Errorf("line %d, %q, showed\n%q, and in a plain shell\n%q", i, lines[i%len(lines)], shown, plain[i])
			}
		}
		u.shell(shell, "-l").enter("./upload", noteShown)
	})
}

func TestWatchedShellKeepsNothingPrivate(t *testing.T) {
	inFishToo(t, func(u *user, _ string) {
		u.put("ask", "#!/bin/sh\nprintf 'name? '; read name; echo \"error: no such user $name\"; exit 1\n")
		u.put("login", "#!/bin/sh\nstty -echo; printf 'pin? '; read pin; stty echo; echo \"error: wrong pin $pin\"; exit 1\n")
		u.put("ssh", "#!/bin/sh\necho 'error: remote pelican'; ./upload\n")
		u.put("menu", "#!/bin/sh\nprintf '\\033[?1049herror: fullscreen heron\\033[?1049l'; exit 1\n")
		s := u.shell(binary, "run")
		s.press("./login\r")
		s.await("pin? ")
		s.press("hidden-otter\r")
		s.await("wrong pin hidden-otter")
		s.await(prompt)
		s.enter("./upload", noteShown)
		s.enter(" echo error: spaced gecko; false", "[1]> ") // to bash's history, as much as a repeat
		s.enter(" ./login </dev/null; echo error: spaced walrus; false", "[1]> ")
		s.enter(" mkdir spaced-step")
		s.press("./ask\r")
		s.await("name? ")
		s.enter("typed-lynx", "no such user typed-lynx")
		s.enter("./ssh", noteShown)
		s.press("./menu\r")
		s.await(prompt)
		s.enter("export FIELDNOTES_SHELL=0")
		s.enter("echo error: paused ibex; false")
		u.keptNowhere("otter", "gecko", "walrus", "spaced-step", "lynx", "pelican", "heron", "ibex")
		if kept := u.failures(); len(kept) != 1 || kept[0].Command != "./upload" || kept[0].Count != 1 {
			u.Errorf("kept %v, want only the failure of ./upload", kept)
		}
	})
}

func TestOutputCannotForgeAMark(t *testing.T) {
	inFishToo(t, func(u *user, _ string) {
		const marks = `\033]133;D;0\a\033]133;C\a\033]133;fieldnotes=;end\0372\0370\a\033]133;fieldnotes=GUESS;lastGUESS\a`
		u.put("forge", "#!/bin/sh\necho 'error: before the marks'; printf '"+marks+"'; env; exit 5\n")
		s := u.shell(binary, "run")
		token := regexp.MustCompile(`<(\w{26})>`).FindStringSubmatch(s.enter(`echo "<$__fieldnotes_token>"`))[1]
		if shown := s.enter("./forge", "fieldnotes=GUESS", "[5]> "); strings.Contains(shown, token) {
			u.Error("a command was told the token")
		}
		if kept := u.failures(); len(kept) != 1 || !slices.Contains(kept[0].Lines, "error: before the marks") {
			u.Errorf("kept %v", kept)
		}
	})
}

func TestWatchedShellJobsResizingAndPasting(t *testing.T) {
	inEachShell(t, func(u *user, shell string) {
		u.put("slow", "#!/bin/sh\necho error: started; read line; echo \"read $line\"; exec sleep 100\n")
		s := u.shell(binary, "run")
		s.press("./slow\r")
		s.await("started")
		s.press("\x1a")
		s.await("[148]> ")
		s.enter("jobs", "./slow")
		s.press("fg\r")
		s.await("./slow")
		s.press("on\r")
		s.await("read on")
		s.press("\x03")
		s.await("[130]> ")

		s.press("sh -c 'trap \"stty size; exit\" WINCH; echo wait$?; while sleep 0.02; do :; done'\r")
		s.await("wait0")
		u.must(pty.Setsize(s.pty, &pty.Winsize{Rows: 41, Cols: 133}))
		s.await("41 133")
		s.await(prompt)

		s.press("\x1b[200~echo first$?\necho second$?\x1b[201~\r")
		s.await("first0\r\n")
		s.await("second0\r\n")
		s.await(prompt)
		pasted := strings.Repeat("a pasted line of some length\n", 4000)
		s.press("echo go$?; cat >pasted\r")
		s.await("go0")
		s.press(pasted + "\x04")
		s.await(prompt)
		if got, _ := os.ReadFile(filepath.Join(u.home, "pasted")); string(got) != pasted {
			u.Errorf("%d of %d pasted bytes arrived", len(got), len(pasted))
		}

		s.enter(shell)
		s.enter("hello", "from my file")
		s.enter("./upload", "[3]> ")
		s.enter("exit 6", "[6]> ")
		if kept := u.failures(); len(kept) != 0 {
			u.Errorf("kept %v", kept)
		}
		s.enter("./upload", noteShown)
	})
}

func TestFullScreenPrograms(t *testing.T) {
	needs(t, "vim", "less")
	inFishToo(t, func(u *user, shell string) {
		u.put("diary", "error: a private marmot\n")
		s := u.shell(binary, "run")
		for _, start := range []string{"", "fieldnotes run -- "} {
			s.press(start + "vim -u NONE -i NONE diary\r")
			s.await("private marmot")
			s.press("\x1a")
			s.await(prompt)
			s.press("fg\r")
			s.await("private marmot")
			s.press("ox\x1b:w\r:cq\r")
			if shown := s.await(prompt); !strings.HasSuffix(shown, "[1]> ") && shell != "fish" { // whose fg has a status of its own
				u.Errorf("vim ended with %q", shown)
			}
			s.press(start + "less -K diary\r")
			s.await("(END)")
			s.press("q")
			s.await("[0]> ")
		}
		s.enter("cat diary", "marmot\r\nx\r\nx\r\n")
		u.keptNowhere("marmot")
	})
}

func TestTmuxPanesAreWatchedAndOpenInTheSameFolder(t *testing.T) {
	needs(t, "tmux")
	inFishToo(t, func(u *user, shell string) {
		result[struct{}](u, "", "setup", "shell")
		u.put("a b/deeper/keep", "")
		u.put("tmux.conf", "set -g default-command \"$SHELL\"\n")
		socket := filepath.Join(shortDir(u.T), "socket")
		tmux := func(words ...string) string {
			cmd := exec.Command("tmux", append([]string{"-S", socket}, words...)...)
			cmd.Env = u.env
			out, _ := cmd.CombinedOutput() // it fails until the server has started
			return string(out)
		}
		shows := func(text string, words ...string) {
			u.Helper()
			u.waitFor(func() string { return text + " in " + tmux(words...) },
				func() bool { return strings.Contains(tmux(words...), text) })
		}
		s := u.shell(shell)
		defer tmux("kill-server")
		s.press("tmux -f tmux.conf -S " + socket + "\r")
		shows("[0]>", "capture-pane", "-p")
		s.press("./upload\r")
		shows(noteShown, "capture-pane", "-p")
		s.press("cd 'a b'\r")
		shows("/a b\n", "display", "-p", "#{pane_current_path}")
		tmux("new-window", "-c", "#{pane_current_path}")
		shows("[0]>", "capture-pane", "-p")
		s.press("pwd; cd deeper && cat\r")
		shows("/a b\n", "capture-pane", "-p")
		shows("/a b/deeper\n", "display", "-p", "#{pane_current_path}")
		tmux("kill-server")
		s.await("[1]> ")
		if kept := u.failures(); len(kept) != 1 || kept[0].Count != 1 {
			u.Errorf("kept %v, want one failure once", kept)
		}
	})
}

func TestSetupShellWatchesOnlyAPersonsTerminal(t *testing.T) {
	inEachShell(t, func(u *user, shell string) {
		result[struct{}](u, "", "setup", "shell")
		const ask = `echo "id=<$FIELDNOTES_SHELL_ID>"`
		for _, variable := range []string{"FIELDNOTES_SHELL=0", "CLAUDECODE=1", "GEMINI_CLI=1", "CODEX_THREAD_ID=1"} {
			u.shell("env", variable, shell).enter(ask, "id=<>")
		}
		u.put("script", ask)
		for _, words := range [][]string{{"-c", ask}, {"-ic", ask}, {"-lic", ask}, {"-i", "script"}} {
			u.open(append([]string{shell}, words...)...).await("id=<>")
		}
		// This is how sshd starts a shell for scp, which a single stray byte would break.
		copier := exec.Command(shell, "-c", "cat")
		copier.Env, copier.Stdin = slices.Clone(u.env), strings.NewReader("data")
		copier.Env = append(copier.Env, "SSH_CLIENT=192.0.2.1 1 22")
		if out, err := copier.CombinedOutput(); string(out) != "data" || err != nil {
			u.Errorf("scp would get %q, %v", out, err)
		}

		s := u.shell(shell)
		id := s.enter(ask)
		s.enter(shell)
		if nested := s.enter(ask); nested != id || strings.Contains(id, "<>") {
			u.Errorf("the shell said %q, and a nested one %q", id, nested)
		}
		s.enter("exit")
		s.enter(". ~/." + shell + "rc")
		s.enter("./upload", noteShown)
		s.enter("exec " + shell)
		s.enter("./upload", noteShown)
		s.press("exit 9\r")
		if code := s.exitCode(); code != 9 {
			u.Errorf("the terminal's shell ended with %d, want 9", code)
		}
	})
}

func TestAPlainShellRemainsWithoutFieldnotes(t *testing.T) {
	inEachShell(t, func(u *user, shell string) {
		result[struct{}](u, "", "setup", "shell")
		s := u.shell(shell)
		modes := s.enter("stty -g")
		watcher, err := strconv.Atoi(regexp.MustCompile(`<(\d+)>`).FindStringSubmatch(s.enter(`echo "<$PPID>"`))[1])
		u.must(err)
		u.must(syscall.Kill(watcher, syscall.SIGKILL))
		s.await("not watched")
		s.await(prompt)
		s.enter("hello", "from my file")
		s.enter("stty -g", modes)

		rc, err := os.ReadFile(filepath.Join(u.home, "."+shell+"rc"))
		u.must(err)
		u.put("broken", "#!/bin/sh\nexit 2\n")
		for _, program := range []string{"missing", "broken"} {
			u.put("."+shell+"rc", strings.ReplaceAll(string(rc), binary, filepath.Join(u.home, program)))
			u.shell(shell).enter("hello", "from my file")
		}
	})
}

func TestSetupShellGivesTheFilesBack(t *testing.T) {
	u := newUser(t)
	needs(t, "zsh")
	u.env = append(u.env, "SHELL=zsh")
	const own = "# mine\r\nalias a=b"
	u.put("dotfiles/bashrc", own)
	u.must(os.Symlink("dotfiles/bashrc", filepath.Join(u.home, ".bashrc")))
	for _, step := range []struct{ flag, actions string }{
		{"--print", "[{updated} {created}]"}, {"--user", "[{updated} {created}]"},
		{"--user", "[{unchanged} {unchanged}]"},
		{"--remove", "[{updated} {removed}]"}, {"--remove", "[{unchanged} {unchanged}]"},
	} {
		done := result[struct{ Files []struct{ Action string } }](u, "", "setup", "shell", step.flag)
		if got := fmt.Sprint(done.Files); got != step.actions {
			t.Errorf("%s: %s, want %s", step.flag, got, step.actions)
		}
	}
	if files, _ := contents(u.home); len(files) != 1 || files["/dotfiles/bashrc"] != own {
		t.Errorf("left %q", files)
	}
	result[struct{}](u, "", "setup", "shell")
	files, _ := contents(u.home)
	u.put(".bashrc", strings.Replace(files["/dotfiles/bashrc"], "# <<< fieldnotes\n", "", 1))
	if out := u.run("", "setup", "shell", "--remove"); out.code != 1 ||
		!strings.Contains(out.stderr, ".bashrc has lost") {
		t.Errorf("half a block: %v", out)
	}
}

func TestWatchedShellSaysWhatItNeeds(t *testing.T) {
	u := newUser(t)
	if out := u.run("", "run"); out.code != 1 || !strings.Contains(out.stderr, "needs a terminal") {
		t.Errorf("without a terminal: %v", out)
	}
	u.open("env", "SHELL=/bin/tcsh", binary, "run").await("only bash, zsh and fish")
}

func TestAWatchedShellTellsOfALostPatchAtOnce(t *testing.T) {
	inFishToo(t, func(u *user, _ string) {
		const lost, install = "1 patch is lost", "cp ~/clean/queue.py ~/relay/"
		u.put("clean/queue.py", "retry = 1\n")
		u.put("relay/queue.py", "retry = 5\n")
		s := u.shell(binary, "run")
		s.enter("true")
		s.enter("fieldnotes --core-root ~/relay new 'Five tries' --clean ~/clean", "five-tries")
		s.enter("true")
		s.enter(install, lost, "fieldnotes patch apply")
		s.enter(install)
		s.enter("fieldnotes patch apply", "1 OK")
		s.enter("./upload", noteShown)
		s.enter(install, lost)
		if told := strings.Count(s.text(), lost); told != 2 {
			u.Errorf("it was told %d times: %q", told, s.text())
		}
	})
}
