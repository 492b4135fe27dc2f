//go:build unix

package watched

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"fieldnotes/internal/text/plain"
)

// drivenBy are variables of the programs that type into a shell themselves: agents, and Midnight Commander.
var drivenBy = []string{
	"AI_AGENT", "CLAUDECODE", "CODEX_CI", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI",
	"HERMES_SESSION_ID", "OPENCODE", "MC_SID",
}

// The first shell does not exec the watcher, but waits for it. If it gets no word that the watched
// shell has ended, the watcher has died, and it goes on as a plain shell. Bash needs `set -m` to
// give the watcher the terminal's foreground. The exec at the end skips a second logout file.
const (
	bashStartup = `if [[ -z ${BASH_EXECUTION_STRING+set}${__fieldnotes_token-} && ( $0 == *bash || $0 == -* ) &&
  -t 0 && -t 1 && -t 2 ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  __fieldnotes_modes=$(command stty -g)
  trap '__fieldnotes_over=1' URG
  set -m
  %s bash "$BASH" "$(shopt -q login_shell && echo login)" "${BASH_SOURCE[*]: -1}"
  %s
fi
`
	zshStartup = `if [[ -z ${ZSH_EXECUTION_STRING+set}${ZSH_SCRIPT-}${__fieldnotes_token-} &&
  -t 0 && -t 1 && -t 2 ]]; then
  __fieldnotes_modes=$(command stty -g)
  trap '__fieldnotes_over=1' URG
  %s zsh "${${${(M)ZSH_ARGZERO:#/*}:-${(M)SHELL:#*/zsh}}:-zsh}" "$([[ -o login ]] && echo login)" ''
  %s
fi
`
	afterWatcher = `__fieldnotes_code=$?
  if [[ -n ${__fieldnotes_over-} ]]; then exec /bin/sh -c "exit $__fieldnotes_code"; fi
  trap - URG
  command stty "$__fieldnotes_modes"
  echo "fieldnotes: this shell is not watched" >&2`
)

// Startup returns what a starting shell must run to hand its terminal to a watched one, or nothing
// if it is to stay as it is. The watcher's words start a process that calls TakeOver.
func Startup(name, pid string, watcher []string) string {
	driven := slices.ContainsFunc(drivenBy, func(variable string) bool { return os.Getenv(variable) != "" })
	// A watched shell leads its session. It has lost its hooks if it has replaced itself by exec.
	session, _ := unix.Getsid(0)
	leader, _, _ := strings.Cut(os.Getenv(IDVariable), "-")
	nested := leader == strconv.Itoa(session) && leader != pid
	if driven || nested || os.Getenv("FIELDNOTES_SHELL") == "0" || os.Getenv("TERM") == "dumb" {
		return ""
	}
	script := bashStartup
	if name == "zsh" {
		script = zshStartup
	}
	return fmt.Sprintf(script, plain.ShellLine(watcher...), afterWatcher)
}

// TakeOver runs the watched shell that Startup's script describes in four words.
func TakeOver(words, reporter []string) (exit int, err error) {
	first := os.Getppid()
	sh := Shell{
		Name: words[0], Program: words[1], Login: words[2] != "", StartupFile: words[3],
		Replaces: true, Reporter: reporter,
	}
	if exit, err = sh.Run(); err == nil {
		_ = syscall.Kill(first, syscall.SIGURG) // a program that does not expect it ignores it
	}
	return exit, err
}
