// Package terminal runs a program on a pseudo-terminal, so that its output can be read while it
// and the person at the real terminal notice no difference.
package terminal

import (
	"errors"
	"runtime"
	"time"
)

// ErrNone reports a system without pseudo-terminals.
var ErrNone = errors.New("fieldnotes has no pseudo-terminal on " + runtime.GOOS)

// Recording is what a program showed during some time, and how it used the terminal.
type Recording struct {
	Started time.Time
	// Text is the start and the end of the output, without the terminal's codes.
	Text string
	// Typed says that keys were pressed which the output may repeat.
	Typed bool
	// FullScreen says that the program took over the screen, or edited a line as a prompt does.
	FullScreen bool
	// Raw says that the program took those keys one by one, as an editor or a remote shell does.
	Raw bool
}
