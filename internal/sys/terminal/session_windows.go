package terminal

import (
	"os"

	"golang.org/x/term"

	"fieldnotes/internal/sys/shell"
)

// Session is never opened on Windows.
type Session struct{ recorder }

// Attached reports whether input, output and errors are all the console.
func Attached() bool {
	is := func(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }
	return is(os.Stdin) && is(os.Stdout) && is(os.Stderr)
}

// Open returns ErrNone.
func Open() (*Session, error) { return nil, ErrNone }

// Close does nothing.
func (*Session) Close() {}

// Command returns ErrNone.
func (*Session) Command(_, _ []string) (shell.Passed, error) { return shell.Passed{}, ErrNone }

// Lead returns ErrNone.
func Lead([]string) error { return ErrNone }
