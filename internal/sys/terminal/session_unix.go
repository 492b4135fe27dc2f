//go:build unix

package terminal

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// lastMark is written behind a program's output once it has ended. Without it there is no telling
// when all has been read, because what the program left running may keep the terminal open.
const lastMark = "last"

// Session is a pseudo-terminal that stands between the real one and one program.
type Session struct {
	recorder
	// Token makes a mark ours.
	Token string
	// OnMark and OnOutput, if set, are called in the order of the output, and must be quick.
	OnMark   func(Mark)
	OnOutput func()
	// OnKeys, if set, is shown what the person types before the program gets it.
	OnKeys func([]byte)

	master, slave *os.File
	masterFD      int
	// interruptTyped says that the person has pressed Ctrl-C.
	interruptTyped atomic.Bool
	// gone is told when the real terminal has been closed.
	gone chan struct{}

	// unread is what was typed for the program, and left by it for the next one.
	unread []byte

	keyboard sync.Mutex
	// usual is the real terminal's mode from before we took its keys, or nil if we do not have them.
	usual *term.State
}

// Attached reports whether input, output and errors are all the terminal, and it is ours to read.
func Attached() bool {
	input, _ := os.Stdin.Stat()
	output, _ := os.Stdout.Stat()
	diagnostics, _ := os.Stderr.Stat()
	return os.SameFile(input, output) && os.SameFile(input, diagnostics) && inForeground()
}

func inForeground() bool {
	own, _ := unix.Getpgid(0)
	foreground, err := foregroundOf(unix.Stdin)
	return err == nil && foreground == own
}

func foregroundOf(terminal int) (int, error) { return unix.IoctlGetInt(terminal, unix.TIOCGPGRP) }

// Open makes a pseudo-terminal with the size and the modes of the real one.
func Open() (*Session, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("cannot open a pseudo-terminal: %w", err)
	}
	s := &Session{Token: rand.Text(), master: master, slave: slave, gone: make(chan struct{}, 1)}
	s.masterFD = int(master.Fd())
	if modes, err := unix.IoctlGetTermios(unix.Stdin, getModes); err == nil {
		_ = unix.IoctlSetTermios(int(slave.Fd()), setModes, modes) // the usual ones would do
	}
	s.resize()
	return s, nil
}

// Close hangs up on whatever still uses the pseudo-terminal.
func (s *Session) Close() {
	s.slave.Close()
	s.master.Close()
}

// Foreground returns the process group that has the pseudo-terminal's keys, or 0.
func (s *Session) Foreground() int {
	group, _ := foregroundOf(s.masterFD)
	return group
}

func (s *Session) resize() { _ = pty.InheritSize(os.Stdin, s.master) } // fails once either is closed

// start makes cmd the leader of a session whose terminal is ours.
func (s *Session) start(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.slave, s.slave, s.slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return cmd.Start()
}

func (s *Session) modes() *unix.Termios {
	if modes, err := unix.IoctlGetTermios(s.masterFD, getModes); err == nil {
		return modes
	}
	return &unix.Termios{Lflag: unix.ICANON | unix.ECHO}
}

// Raw reports whether the program takes each key as it is pressed, and not whole lines.
func (s *Session) Raw() bool { return s.modes().Lflag&unix.ICANON == 0 }

// takeKeys makes the real terminal hand over every key as it is, unless another job has it.
func (s *Session) takeKeys() (taken bool) {
	s.keyboard.Lock()
	defer s.keyboard.Unlock()
	if s.usual == nil && inForeground() {
		s.usual, _ = term.MakeRaw(unix.Stdin)
		s.resize()
	}
	return s.usual != nil
}

func (s *Session) releaseKeys() {
	s.keyboard.Lock()
	defer s.keyboard.Unlock()
	if s.usual != nil {
		_ = term.Restore(unix.Stdin, s.usual) // fails if the terminal is gone
		s.usual = nil
	}
}

// relayKeys waits before it reads, so that it takes no key that is meant for the next program.
func (s *Session) relayKeys() {
	buf := make([]byte, 16<<10)
	for {
		var waiting unix.FdSet
		waiting.Set(unix.Stdin)
		if _, err := unix.Select(unix.Stdin+1, &waiting, nil, nil, nil); errors.Is(err, unix.EINTR) {
			continue
		}
		keys, open := s.readKeys(buf)
		switch {
		case !open:
			s.gone <- struct{}{}
			return
		case len(keys) == 0:
			time.Sleep(backgroundPace)
			continue
		}
		if modes := s.modes(); modes.Lflag&unix.ISIG != 0 && bytes.IndexByte(keys, modes.Cc[unix.VINTR]) >= 0 {
			s.interruptTyped.Store(true)
		}
		if typed := typedIn(keys); len(typed) > 0 {
			s.pressed(typed, s.Raw())
			if s.OnKeys != nil {
				s.OnKeys(typed)
			}
		}
		if _, err := s.master.Write(keys); err != nil {
			return
		}
	}
}

func (s *Session) readKeys(buf []byte) (keys []byte, open bool) {
	s.keyboard.Lock()
	defer s.keyboard.Unlock()
	if s.usual == nil {
		return nil, true
	}
	n, err := os.Stdin.Read(buf)
	return buf[:n], err == nil
}

// relayOutput shows the program's output, and returns at the last mark.
func (s *Session) relayOutput() {
	over := false
	scanner := newMarkScanner(s.Token, s.show, func(mark Mark) {
		if mark.Kind == lastMark {
			over = true
		} else if s.OnMark != nil {
			s.OnMark(mark)
		}
	})
	for buf := make([]byte, 64<<10); !over; {
		n, err := s.master.Read(buf)
		scanner.scan(buf[:n])
		over = over || err != nil
	}
	s.show(scanner.held)
}

func (s *Session) show(text []byte) {
	if len(text) == 0 {
		return
	}
	_, _ = os.Stdout.Write(text) // relayKeys notices a terminal that is gone
	s.shown(text)
	if s.OnOutput != nil {
		s.OnOutput()
	}
}

// endOutput makes relayOutput return once it has shown all that was written so far.
func (s *Session) endOutput() {
	_, _ = s.slave.WriteString(markStart(s.Token) + lastMark + markEnd(s.Token)) // if it fails, so does reading
	s.slave.Close()
}
