package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each of these writes a shell's variables, functions, aliases, options and traps to ~/state.
var stateScripts = map[string]string{
	"bash": `{ declare -p; declare -F; alias; set -o; shopt; trap; echo "$0 $-"; } >~/state`,
	"zsh":  `{ typeset -p; print -l ${(ok)functions}; alias; setopt; trap; echo "$0 $-"; } >~/state`,
	"fish": `begin; set --long; functions --all --names; abbr; status; end >~/state`,
}

var (
	// changing finds the lines that differ between any two shells, and our own.
	changing = regexp.MustCompile(`(?i)^(declare \S+ |typeset (-\S+ )*|export (-\S+ )*)?(_|BASHPID|PPID|S?RANDOM|SECONDS|EPOCH\w+|TTY\w*|` +
		`fish_pid|last_pid|CMD_DURATION|history|status_generation|STARSHIP_(SESSION_KEY|\w+_TIME|DURATION))\b|__fieldnotes_\w+(=|$| )|FIELDNOTES_SHELL_ID|^$`)
	// ourHooks finds what we add to the user's own lists of hooks.
	ourHooks = regexp.MustCompile(` ?\[133\]="[^\n]*/dev/null"|\\\$\{__fieldnotes_token:.*/dev/null\\.}|\b__fieldnotes_(prompt|start) (\))?`)
	// oneHook finds a PROMPT_COMMAND that is an array for the sake of our element alone.
	oneHook = regexp.MustCompile(`declare -a PROMPT_COMMAND=\(\[0\]=("[^\n"]*")\)`)
	noHooks = regexp.MustCompile(`declare -. (PS0=""|PROMPT_COMMAND=\(\))|typeset -a pre\w+_functions=\( *\)?$`)
)

// state opens a terminal, and returns what its shell is like once it has run a command.
func (u *user) state(shell string, words []string) (lines []string, s *screen) {
	s = u.shell(words...)
	s.enter("true")
	s.enter(stateScripts[shell])
	state, err := os.ReadFile(filepath.Join(u.home, "state"))
	u.must(err)
	for line := range strings.SplitSeq(string(state), "\n") {
		if strings.Contains(line, "PS0=") || strings.Contains(line, "PROMPT_COMMAND=") || strings.Contains(line, "_functions=") {
			line = oneHook.ReplaceAllString(ourHooks.ReplaceAllString(line, "$2"), "declare -- PROMPT_COMMAND=$1")
		}
		if !changing.MatchString(line) && !noHooks.MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines, s
}

func TestAWatchedShellStartsAsThePlainOneDid(t *testing.T) {
	t.Parallel()
	// Nix adds its folder like this. Each line in ~/ran is one reading of a file.
	const (
		once    = "echo ran >>~/ran\nPATH=/usr/bin:/bin\n[ -n \"$KIT\" ] || { export KIT=1; PATH=~/kit:$PATH; }\n"
		counted = "echo ran >>~/ran\n"
		zshrc   = "export FIELDNOTES_STORE_DIR=~/store\nPS1='[%?]> '\n"
	)
	type files = map[string]string
	type startUp struct {
		name, shell string
		// files are added to. start is a line for bash that starts the shell.
		files files
		start string
		needs []string
	}
	setUps := []startUp{
		{"plain", "bash", files{".bashrc": counted}, "exec bash", nil},
		{"login", "bash", files{".bash_profile": once + ". ~/.bashrc\n"}, "exec -a -bash bash", nil},
		{"options", "bash", files{".profile": once + ". ~/.bashrc\n"}, "exec bash --login -O extglob -o noclobber -o vi +C", nil},
		{"hooks replaced", "bash", files{".bashrc": "PROMPT_COMMAND=(: true)\nset -u\nreadonly HISTTIMEFORMAT=%s\n"}, "exec bash", nil},
		{"commands around PS0", "bash", files{".bashrc": "PS0='$(:)'$PS0'$(:)'\n"}, "exec bash", nil},
		{"a terminal's file", "bash", files{"wrap": "[ $INJECT ] && . ~/.bashrc\nunset INJECT\nwrapped() { :; }\n"},
			"INJECT=1 exec bash --init-file wrap", nil},
		{"a terminal's ENV", "bash", files{"wrap": "set +o posix\nunset ENV\n. ~/.bashrc\nwrapped() { :; }\n"},
			"ENV=~/wrap exec bash --posix", nil},
		{"login", "zsh", files{".zprofile": once, ".zlogin": "alias late=:\n"}, "exec -a -zsh zsh", nil},
		{"ZDOTDIR unexported", "zsh", files{".zshenv": counted + "ZDOTDIR=~/z\n", "z/.zshrc": zshrc}, "exec zsh -o nobeep", nil},
		{"a terminal's ZDOTDIR", "zsh", files{"wrap/.zshrc": "ZDOTDIR=$OWN\n. $ZDOTDIR/.zshrc\nwrapped() { :; }\nprecmd_functions+=(wrapped)\n"},
			"OWN=~ ZDOTDIR=~/wrap exec zsh -i", nil},
		{"login", "fish", files{".config/fish/conf.d/kit.fish": counted + "set -q KIT; or set -gx KIT 1 && set -p PATH ~/kit\n"},
			"exec fish -l -C 'function wrapped; end'", nil},
	}
	rcFiles := files{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
	for shell, rc := range rcFiles {
		var lines string
		for _, tool := range []string{"zoxide init", "starship init", "direnv hook"} {
			lines += fmt.Sprintf(files{"bash": `eval "$(%s %s)"`, "zsh": `eval "$(%s %s)"`, "fish": "%s %s | source"}[shell]+"\n", tool, shell)
		}
		setUps = append(setUps, startUp{"tools", shell, files{rc: lines, ".config/starship.toml": "format = '\\[${status}\\]> '\n"},
			"exec " + shell, []string{"zoxide", "starship", "direnv"}})
	}
	for _, setUp := range setUps {
		t.Run(setUp.shell+"/"+setUp.name, func(t *testing.T) {
			needs(t, append(setUp.needs, setUp.shell)...)
			u := shellUser(t, setUp.shell)
			for name, more := range setUp.files {
				old, _ := os.ReadFile(filepath.Join(u.home, name))
				u.put(name, string(old)+more)
			}
			words := []string{"bash", "-c", setUp.start}
			readings := func() string {
				ran, _ := os.ReadFile(filepath.Join(u.home, "ran"))
				os.Remove(filepath.Join(u.home, "ran"))
				return string(ran)
			}
			plain, _ := u.state(setUp.shell, words)
			plainReadings := readings()
			result[struct{}](u, "", "setup", "shell")
			readings()
			watched, s := u.state(setUp.shell, words)
			for _, line := range slices.Concat(plain, watched) {
				if inPlain := slices.Contains(plain, line); inPlain != slices.Contains(watched, line) {
					t.Errorf("only in one shell (the plain one: %t): %.300s", inPlain, line)
				}
			}
			if got := readings(); got != plainReadings || len(plain) < 50 {
				t.Errorf("the files were read %q, and by the plain shell %q, which has %d lines of state", got, plainReadings, len(plain))
			}
			s.enter("./upload", noteShown)
			s.enter("./upload", noteShown)
			u.shell(words...).enter("./upload", noteShown) // as a terminal's first command
			if strings.Contains(s.text(), "unexpected EOF") {
				t.Errorf("it showed %q", s.text())
			}
		})
	}
}

func TestABashWhosePS0WasReplacedIsWatchedAfterItsFirstSlowCommand(t *testing.T) {
	u := shellUser(t, "bash")
	u.put(".bashrc", u.homeFile(".bashrc")+"PS0='$(echo go) '\n")
	s := u.shell(binary, "run")
	s.enter("true", "go ")
	s.enter("sleep 1", "go ")
	s.enter("./upload", "go ", noteShown)
	if strings.Contains(s.text(), "bash: ") {
		t.Errorf("it showed %q", s.text())
	}
}

// VS Code and bash-preexec take the first command after their prompt hook for one that was typed.
func TestADebugTrapSeesOnlyWhatWasTyped(t *testing.T) {
	u := shellUser(t, "bash")
	u.put(".bashrc", `export FIELDNOTES_STORE_DIR=~/store; PS1='[$?]> ' HISTCONTROL=ignoredups PROMPT_COMMAND='armed=1'
trap '[[ $armed ]] && echo "<typed $BASH_COMMAND>"; armed=' DEBUG
`)
	s := u.shell(binary, "run")
	s.enter("true")
	s.enter("./upload", "<typed ./upload>", noteShown)
	s.enter("\x1b[A\x01\x05", "<typed ./upload>", noteShown)
	if typed := strings.Count(s.text(), "<typed"); typed != 3 {
		t.Errorf("the trap saw %d commands in %q", typed, s.text())
	}
}

func TestAShellThatCannotBeWatchedIsToldOnce(t *testing.T) {
	t.Parallel()
	for cause, rc := range map[string]string{
		"PROMPT_COMMAND is read-only": "readonly PROMPT_COMMAND=:",
		"its history is off":          "HISTSIZE=0",
		"the option promptvars":       "shopt -u promptvars",
	} {
		t.Run(cause, func(t *testing.T) {
			u := shellUser(t, "bash")
			u.put(".bashrc", "PS1='[0]> '\n"+rc+"\n")
			out := u.run("", "setup", "shell")
			if out.code != 1 || !strings.Contains(out.stdout, "is not watched: "+cause) {
				t.Errorf("setup with %q: %v", rc, out)
			}
			if out := u.run("", "doctor"); !strings.Contains(out.stdout, cause) || !strings.Contains(out.stdout, "; the shell is not watched") {
				t.Errorf("doctor with %q: %v", rc, out)
			}
			u.shell("bash").enter("sleep 1", "not watched, because "+cause)
			s := u.shell("bash")
			s.enter("sleep 1")
			if shown := s.enter("true"); strings.Contains(shown, "fieldnotes") || strings.Contains(s.text(), "not watched") {
				t.Errorf("with %q, the second shell showed %q", rc, s.text())
			}
		})
	}
}

func TestAShellStaysPlainWhereWatchingWouldChangeIt(t *testing.T) {
	u := shellUser(t, "bash")
	result[struct{}](u, "", "setup", "shell")
	if out := u.run("", "doctor"); !strings.Contains(out.stdout, "bash is watched") {
		t.Errorf("doctor: %v", out)
	}
	for cause, start := range map[string]string{
		"read only once": `exec bash --rcfile <(echo '. ~/.bashrc; alias hello="echo from my file"')`,
		"console":        "TERM=linux exec bash",
	} {
		s := u.shell("bash", "-c", start)
		s.enter(`hello "<$FIELDNOTES_SHELL_ID>"`, "from my file <>")
		if !strings.Contains(s.text(), cause) {
			t.Errorf("%s: %q", start, s.text())
		}
	}
	// No bash 3.2 is at hand, so this one says that it is.
	u.put("old", "BASH_VERSION='3.2.57(1)-release'\n. ~/.bashrc\n")
	u.open("bash", "--rcfile", "old").await("not watched, because it is bash 3.2, and that takes 5.1 or later")

	u.put(".profile", "exit\n"+u.homeFile(".profile"))
	if out := u.run("", "doctor"); !strings.Contains(out.stdout, "not watched: as a login shell, its start-up files") {
		t.Errorf("doctor: %v", out)
	}
}

func (u *user) homeFile(name string) string {
	content, err := os.ReadFile(filepath.Join(u.home, name))
	u.must(err)
	return string(content)
}

func TestOtherShellsReadOurProfileUnharmed(t *testing.T) {
	needs(t, "dash")
	u := shellUser(t, "bash")
	result[struct{}](u, "", "setup", "shell")
	cmd := exec.Command("dash", "-c", ". ~/.profile")
	cmd.Env = u.env
	if out, err := cmd.CombinedOutput(); len(out) > 0 || err != nil {
		t.Errorf("%q, %v", out, err)
	}
}

func TestTheReleasedStartupLinesStillWatch(t *testing.T) {
	released, err := os.ReadFile("testdata/releases/2/home/_bashrc")
	if err != nil {
		t.Fatal(err)
	}
	inEachShell(t, func(u *user, shell string) {
		lines := strings.NewReplacer("/srv/bin/fieldnotes", binary, " bash ", " "+shell+" ").Replace(string(released))
		u.put("."+shell+"rc", lines+u.homeFile("."+shell+"rc"))
		u.put(".profile", "[ $KIT ] || { export KIT=1; alias kit='echo kit$?'; }\n. ~/.bashrc\n")
		u.put(".zprofile", "[ $KIT ] || { export KIT=1; alias kit='echo kit$?'; }\n")
		s := u.shell(shell, "-l")
		s.enter("kit", "kit0")
		s.enter("./upload", noteShown)
	})
}

func TestATerminalsReplyIsNotTyping(t *testing.T) {
	inFishToo(t, func(u *user, _ string) {
		u.put("hub", "#!/bin/bash\nwas=$(stty -g); stty -echo -icanon; printf '\\033[6n'; read -r -d R; stty $was\n"+
			"echo 'hub: error: no default remote is set'; exit 1\n")
		u.shell(binary, "run").enter("./hub", "[1]> ")
		if kept := u.failures(); len(kept) != 1 {
			u.Errorf("kept %v", kept)
		}
	})
}

func TestAnAnswerTypedAheadIsNotKept(t *testing.T) {
	inEachShell(t, func(u *user, _ string) {
		u.put("login", "#!/bin/sh\nread pin; echo \"error: wrong pin $pin\"; exit 1\n")
		s := u.shell(binary, "run")
		s.press("./login\rearly-vole\r\n") // each shell's editor leaves the terminal with another idea of Enter
		s.await("wrong pin early-vole")
		s.await("[1]> ")
		u.keptNowhere("vole")
	})
}

func TestFishIsWatchedOnlyAtAPersonsTerminal(t *testing.T) {
	inShells(t, func(u *user, _ string) {
		result[struct{}](u, "", "setup", "shell")
		const ask = `echo "id=<$FIELDNOTES_SHELL_ID>"`
		u.open("fish", "-ic", ask).await("id=<>")
		s := u.shell("fish")
		s.press("sh -c 'echo on$?; exec sleep 100'\r")
		s.await("on0")
		s.press("\x1a")
		s.await(prompt)
		s.enter("jobs", "sleep 100")
		s.enter("kill -9 (jobs -p); wait; exec fish")
		s.enter("./upload", noteShown)
		s.press("exit 9\r")
		if code := s.exitCode(); code != 9 {
			u.Errorf("the terminal's shell ended with %d, want 9", code)
		}
		s = u.shell("fish")
		s.press("kill -9 (cut -d' ' -f4 /proc/$fish_pid/stat)\r")
		s.await("its watcher has died")
		s.await(prompt)
		s.enter("hello", "from my file")
	}, "fish")
}
