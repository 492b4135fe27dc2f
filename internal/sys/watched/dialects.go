package watched

import (
	_ "embed" // the hooks
	"fmt"
	"strings"

	"fieldnotes/internal/text/plain"
)

var (
	//go:embed hooks.bash
	bashHooks string
	//go:embed hooks.zsh
	zshHooks string
	//go:embed hooks.fish
	fishHooks string
)

// Shells are the shells that can be watched.
var Shells = []string{"bash", "zsh", "fish"}

// dialect is what we say to one shell.
type dialect struct {
	// line quotes a command's words.
	line func(words ...string) string
	// handOver has a place for the words that start the watcher.
	handOver string
	// watch has places for the id, the token, the responses' pipe, the reporter's words and the hooks.
	watch, hooks string
}

// The first shell does not exec the watcher, but waits for it. SIGURG tells it that the watched
// shell has ended. Otherwise it goes on as a plain shell, and says so if the watcher has died. Job
// control gives the watcher the terminal's foreground. The exec skips a second logout file.
const (
	// Bash 3.2 must be able to read this.
	bashHandOver = `if [[ -z ${BASH_EXECUTION_STRING+set}${__fieldnotes_token-} && ( $0 == *bash || $0 == -* ) &&
  $0 != -sh && -t 0 && -t 1 && -t 2 ]]; then
  __fieldnotes_token=none __fieldnotes_modes=$(command stty -g) __fieldnotes_code=0
  trap '__fieldnotes_over=1' URG
  set -m
  %s "$BASH_VERSION" "${BASH_SOURCE[*]: -1}" || __fieldnotes_code=$?
` + afterWatcher
	zshHandOver = `if [[ -z ${ZSH_EXECUTION_STRING+set}${ZSH_SCRIPT-}${__fieldnotes_token-} && -t 0 && -t 1 && -t 2 ]]; then
  __fieldnotes_token=none __fieldnotes_modes=$(command stty -g) __fieldnotes_code=0
  trap '__fieldnotes_over=1' URG
  %s "$ZSH_VERSION" "${funcstack[-1]}" || __fieldnotes_code=$?
` + afterWatcher
	afterWatcher = `  if [[ -n ${__fieldnotes_over-} ]]; then exec /bin/sh -c "exit $__fieldnotes_code"; fi
  trap - URG
  if [[ $__fieldnotes_code != 0 ]]; then
    command stty "$__fieldnotes_modes"
    echo "fieldnotes: this shell is not watched, because its watcher has died" >&2
  fi
fi
`
	fishHandOver = `if not set -q __fieldnotes_token; and test -t 0 -a -t 1 -a -t 2
  set -g __fieldnotes_token none
  set -l modes (command stty -g)
  function __fieldnotes_end --on-signal URG; set -g __fieldnotes_over 1; end
  status job-control full
  %s $version ''
  set -l code $status
  status job-control interactive
  if set -q __fieldnotes_over; exec /bin/sh -c "exit $code"; end
  functions --erase __fieldnotes_end
  if test $code != 0
    command stty $modes
    echo "fieldnotes: this shell is not watched, because its watcher has died" >&2
  end
end
`
)

// Several start-up files may ask for the hooks.
const (
	bashWatch = `if [[ -z ${__fieldnotes_token-} ]]; then
export ` + IDVariable + `=%s; __fieldnotes_token=%s __fieldnotes_responses=%s __fieldnotes_reporter=(%s)
%sfi
`
	fishWatch = `if not set -q __fieldnotes_token
set -gx ` + IDVariable + ` %s; set -g __fieldnotes_token %s; set -g __fieldnotes_responses %s; set -g __fieldnotes_reporter %s
%send
`
)

func dialectOf(shell string) dialect {
	switch shell {
	case "zsh":
		return dialect{plain.ShellLine, zshHandOver, bashWatch, zshHooks}
	case "fish":
		return dialect{FishLine, fishHandOver, fishWatch, fishHooks}
	}
	return dialect{plain.ShellLine, bashHandOver, bashWatch, bashHooks}
}

// hooksFor returns the script that makes a shell report to the watcher whose folder this is.
func (d dialect) hooksFor(home folder, token string, reporter []string) string {
	return fmt.Sprintf(d.watch, d.line(string(home)), token, d.line(home.responses()), d.line(home.reporter(reporter)...), d.hooks)
}

// FishLine returns a command line on which fish finds exactly these words.
func FishLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if plain.ShellWord(word) != word {
			quoted[i] = "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
