package watched

import (
	"regexp"
	"strings"
	"sync"
)

// historyLine is what bash can tell of the line that it is about to run.
type historyLine struct {
	// control is HISTCONTROL, and filtered says that there is a HISTIGNORE.
	control  string
	filtered bool
	// last is the last entry of the history, and before is the last but for this line, as fc lists them.
	before, last string
}

// text returns the line, or "" if bash has left it out of its history for any reason but that it
// repeats the last entry. Bash does not say which reason it had. Where both a repeat and a leading
// space would do, the keys that were typed since the last line must rule out the space.
func (h historyLine) text(keys string) string {
	_, entry, _ := strings.Cut(strings.TrimSuffix(h.last, "\n"), "\t")
	entry = entry[min(1, len(entry)):] // a space, or a star if it was edited
	hidesSpaced := strings.Contains(h.control, "ignorespace") || strings.Contains(h.control, "ignoreboth")
	if h.before != h.last || !hidesSpaced && !h.filtered {
		return entry
	}
	keys, entered := strings.CutSuffix(strings.ReplaceAll(keys, "\n", "\r"), "\r")
	typed := withoutErased(strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "", "\f", "").Replace(keys))
	switch {
	case !entered:
	case typed == entry, recalls().MatchString(typed), !h.filtered && startsWithWord().MatchString(typed):
		return entry
	}
	return ""
}

var (
	// recalls are the keys that only fetch a line from the history: the arrows, Ctrl-P and Ctrl-N, vi's, and !!.
	recalls = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((\x1b[\[O][AB]|\x10|\x0e)+|\x1b[jk]+|!!)$`)
	})
	// startsWithWord allows completion and Ctrl-R, but no key that moves the cursor or pastes.
	startsWithWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\x12*[^\x00-\x20][\t\x12\x20-\x{10ffff}]*$`)
	})
)

// withoutErased applies each backspace that follows a letter.
func withoutErased(keys string) string {
	var line []rune
	for _, key := range keys {
		erases := key == '\x7f' || key == '\b'
		switch {
		case !erases:
			line = append(line, key)
		case len(line) > 0 && line[len(line)-1] < ' ':
			return "\b" // there is no telling what it erased
		case len(line) > 0:
			line = line[:len(line)-1]
		}
	}
	return string(line)
}
