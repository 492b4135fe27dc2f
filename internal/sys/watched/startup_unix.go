//go:build unix

package watched

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
)

// offVariable keeps a shell plain if it is 0.
const offVariable = "FIELDNOTES_SHELL"

// drivenBy are variables of the programs that type into a shell themselves: agents, and Midnight Commander.
var drivenBy = []string{
	"AI_AGENT", "CLAUDECODE", "CODEX_CI", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI",
	"HERMES_SESSION_ID", "OPENCODE", "MC_SID",
}

// Startup returns what the starting shell with this process id must run: the hooks if a watcher has
// started it, else the start of a watcher, or nothing if it is to stay as it is.
func Startup(shell string, pid int, steps Steps) string {
	d := dialectOf(shell)
	own, _ := launchOf(pid) // TakeOver says what is wrong
	home := folder(cmp.Or(own.getenv(IDVariable), os.Getenv(IDVariable)))
	if home.isOf(own.parent) {
		token, err := os.ReadFile(home.token())
		if err != nil {
			return ""
		}
		return d.hooksFor(home, string(token), steps.Reporter)
	}
	// A watched shell leads its session. A new terminal or pane may inherit the variable, but not that.
	session, _ := unix.Getsid(0)
	leader, _ := launchOf(session)
	nested := home.isOf(leader.parent)
	driven := slices.ContainsFunc(drivenBy, func(variable string) bool { return os.Getenv(variable) != "" })
	switch {
	case nested, driven, shell == "fish" && slices.ContainsFunc(own.args, isFishCommand):
		return ""
	case os.Getenv(offVariable) == "0", os.Getenv("TERM") == "dumb":
		return ""
	}
	return fmt.Sprintf(d.handOver, d.line(append(steps.Watcher, shell)...))
}

// isFishCommand recognises fish's -c, which fish itself does not tell a start-up file about.
func isFishCommand(arg string) bool {
	return regexp.MustCompile(`^(-[ilnNP]*c|--com)`).MatchString(arg)
}

// TakeOver runs a watched shell in place of our parent, and returns its exit code. The words are
// the shell's name, its version, and the start-up file at which it began. If no shell can be
// watched, TakeOver says why and returns 0, and the parent goes on.
func TakeOver(words []string, steps Steps) (exit int) {
	first := os.Getppid()
	cmd, err := restartCommand(first, words[0], words[1], words[2])
	if err == nil {
		exit, err = watch(steps, func(folder, string) (*exec.Cmd, error) { return cmd, nil })
	}
	if err != nil {
		fmt.Fprint(os.Stderr, refusal(err.Error()))
		return 0
	}
	_ = syscall.Kill(first, syscall.SIGURG) // a program that does not expect it ignores it
	return exit
}

// restartCommand returns the command that starts a shell as it was started before.
func restartCommand(pid int, shell, version, firstFile string) (*exec.Cmd, error) {
	if err := checkVersion(shell, version); err != nil {
		return nil, err
	}
	if os.Getenv("TERM") == "linux" {
		return nil, errors.New("it is on the machine's console, where a desktop may have to be started; `fieldnotes run` starts one that is")
	}
	if info, err := os.Stat(firstFile); shell == "bash" && (err != nil || !info.Mode().IsRegular()) {
		return nil, errors.New("the program that started it gave it a start-up file that can be read only once")
	}
	first, err := launchOf(pid)
	if err != nil {
		return nil, errors.New("this system does not tell how it was started; `fieldnotes run` starts one that is")
	}
	if len(first.env) == 0 {
		if first.env, err = presentEnvironment(firstFile); err != nil {
			return nil, err
		}
	}
	return &exec.Cmd{Path: first.program, Args: first.args, Env: first.env}, nil
}

// presentEnvironment stands in for the one that the system hides. It is near enough at the top of
// the user's first file, but not if a terminal's own file has come before.
func presentEnvironment(firstFile string) ([]string, error) {
	home, _ := os.UserHomeDir()
	if firstFile != "" && !safefile.Within(home, firstFile) {
		return nil, errors.New("its terminal adds start-up files of its own, and this system does not tell how")
	}
	level, _ := strconv.Atoi(os.Getenv("SHLVL"))
	return append(os.Environ(), "SHLVL="+strconv.Itoa(max(level-1, 0))), nil
}

func checkVersion(shell, version string) error {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // an unknown version is too old
	oldest := map[string][2]int{"bash": {5, 1}, "zsh": {5, 0}, "fish": {3, 2}}[shell]
	if slices.Compare([]int{major, minor}, oldest[:]) < 0 {
		return fmt.Errorf("it is %s %d.%d, and that takes %d.%d or later", shell, major, minor, oldest[0], oldest[1])
	}
	return nil
}

// notWatched starts the line that says why a shell is plain.
const notWatched = "fieldnotes: this shell is not watched, because "

// refusal returns the line that tells a person of a cause, or nothing if they have been told before.
func refusal(cause string) string {
	line := notWatched + cause + "\n"
	cache, err := os.UserCacheDir()
	if err != nil || InTrial() {
		return line
	}
	// A cause may end in the name of a temporary file.
	kind, _, _ := strings.Cut(cause, ":")
	told := filepath.Join(cache, "fieldnotes", "shell", fmt.Sprintf("%.6x", sha256.Sum256([]byte(kind))))
	if isNew, err := safefile.Claim(told, []byte(line), 0o700); err == nil && !isNew {
		return ""
	}
	return line
}

// Run runs a watched shell whose start-up files need not know of us, and returns its exit code.
func Run(program string, steps Steps) (exit int, err error) {
	shell := filepath.Base(program)
	if !slices.Contains(Shells, shell) {
		return 0, fmt.Errorf("SHELL is %s, and only bash, zsh and fish can be; try `SHELL=bash fieldnotes run`", program)
	}
	if shell == "bash" {
		version, _ := exec.Command(program, "-c", "echo $BASH_VERSION").Output() // watch reports a program that does not start
		if err := checkVersion(shell, string(version)); err != nil && len(version) > 0 {
			return 0, err
		}
	}
	return watch(steps, func(home folder, token string) (*exec.Cmd, error) {
		cmd, hooks := exec.Command(program), dialectOf(shell).hooksFor(home, token, steps.Reporter)
		cmd.Env = os.Environ()
		file := home.path("hooks")
		switch shell {
		case "bash":
			cmd.Args = append(cmd.Args, "--rcfile", file)
			hooks += "if [[ -r ~/.bashrc ]]; then . ~/.bashrc; fi\n"
		case "fish":
			cmd.Args = append(cmd.Args, "--init-command", FishLine("source", file))
		case "zsh":
			file, cmd.Env = home.path(".zshenv"), append(cmd.Env, "ZDOTDIR="+string(home))
			hooks += "unset ZDOTDIR\n"
			if own, set := os.LookupEnv("ZDOTDIR"); set {
				hooks += "export ZDOTDIR=" + plain.ShellWord(own) + "\n"
			}
			hooks += `if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR:-$HOME}/.zshenv"; fi` + "\n"
		}
		return cmd, os.WriteFile(file, []byte(hooks), 0o600)
	})
}
