package terminal

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"time"

	"fieldnotes/internal/text/colour"
	"fieldnotes/internal/text/plain"
)

// keptAtEachEnd is enough for the first error and the last.
const keptAtEachEnd = 256 << 10

// recorder keeps output in memory, and of the keys only whether there were any.
type recorder struct {
	mu sync.Mutex
	// output is nil while nothing is recorded.
	output *plain.EndsBuffer
	found  Recording
}

// Record forgets what was recorded, and starts anew.
func (r *recorder) Record() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.output, r.found = &plain.EndsBuffer{Head: keptAtEachEnd, Tail: keptAtEachEnd}, Recording{Started: time.Now()}
}

// Cut ends the recording. The function that it returns does the work of reading it.
func (r *recorder) Cut() func() Recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	output, found := r.output, r.found
	r.output, r.found = nil, Recording{}
	return func() Recording {
		if output != nil {
			written := output.WholeLines()
			found.Text, found.FullScreen = shownText(written), takesScreen().MatchString(written)
		}
		return found
	}
}

func (r *recorder) shown(data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.output != nil {
		_, _ = r.output.Write(data) // memory takes all
	}
}

// pressed notes that the person has typed, so that the output is not kept: a program may print even a password
// that the terminal hid. A bare Enter does not count, unless the program reads single keys.
func (r *recorder) pressed(keys []byte, raw bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.found.Typed = r.found.Typed || raw || len(bytes.Trim(keys, "\r\n")) > 0
	r.found.Raw = r.found.Raw || raw
}

var (
	// takesScreen finds a switch of the alternate screen or of bracketed paste.
	takesScreen = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[\?(1049|1047|47|2004)h`) })
	// lineRestart finds the codes with which a progress line is rewritten.
	lineRestart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[01]?G`) })
	// zshLineEnd is how zsh shows that the last line has no end. It comes before any hook can run.
	zshLineEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`((\x1b\[[0-9;]*m)+[%#](\x1b[\[(][0-9;]*[mB]|\x0f)+)? +\r ?\r$`)
	})
)

// shownText returns output as a pipe would have had it: without codes, and of a line that was
// written over only its last state.
func shownText(written string) string {
	var text strings.Builder
	for line := range strings.Lines(written) {
		line, ended := strings.CutSuffix(line, "\n")
		if !ended {
			line = zshLineEnd().ReplaceAllString(line, "")
		}
		if strings.ContainsAny(line, "\x1b\a") {
			line = strings.ReplaceAll(colour.StripAll(lineRestart().ReplaceAllString(line, "\r")), "\a", "")
		}
		line = strings.TrimRight(line, "\r")
		text.WriteString(line[strings.LastIndexByte(line, '\r')+1:])
		if ended {
			text.WriteByte('\n')
		}
	}
	return text.String()
}
