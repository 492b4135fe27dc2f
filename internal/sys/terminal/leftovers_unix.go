//go:build unix

package terminal

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"fieldnotes/internal/sys/shell"
)

// A command shares its terminal with what comes after it: the keys that it has not read are for
// the next program, and a job that it has left running may go on writing.

// takeBackKeys returns the keys that nothing has read from the pseudo-terminal.
func (s *Session) takeBackKeys() []byte {
	slave := int(s.slave.Fd())
	modes, err := unix.IoctlGetTermios(slave, getModes)
	if err != nil {
		return nil
	}
	// In this mode a read does not wait, and gives half a line too.
	modes.Lflag &^= unix.ICANON
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 0, 0
	if err := unix.IoctlSetTermios(slave, setModes, modes); err != nil {
		return nil
	}
	unread := make([]byte, 4096) // all that a terminal holds
	n, _ := unix.Read(slave, unread)
	return typedIn(unread[:max(n, 0)])
}

// giveBack returns keys to the real terminal's input. Where the system forbids that, it says so.
func giveBack(keys []byte) {
	modes, err := unix.IoctlGetTermios(unix.Stdin, getModes)
	if len(keys) == 0 || err != nil || !inForeground() {
		return
	}
	quiet := *modes
	quiet.Lflag &^= unix.ECHO | unix.ECHONL | unix.ISIG // they were shown once, and sent no signal then
	_ = unix.IoctlSetTermios(unix.Stdin, setModes, &quiet)
	for _, key := range keys {
		if key == 0 {
			key = modes.Cc[unix.VEOF] // Linux keeps Ctrl-D as a zero
		}
		if err = pushKey(key); err != nil {
			break
		}
	}
	_ = unix.IoctlSetTermios(unix.Stdin, setModes, modes)
	if err != nil && strings.TrimSpace(string(keys)) != "" {
		fmt.Fprintln(os.Stderr, "\nfieldnotes: this system does not let us pass on what you typed ahead; type it again")
	}
}

// leaveOutput lets a job that still has the pseudo-terminal open go on writing to the real one.
func (s *Session) leaveOutput() {
	state := []unix.PollFd{{Fd: int32(s.masterFD), Events: unix.POLLIN}}
	if _, err := unix.Poll(state, 0); err != nil || state[0].Revents == unix.POLLHUP {
		return
	}
	shell.KeepCopying(s.master, os.Stdout)
}

// pushKey uses the call that takes a pointer to a number. The system reads the number's first
// byte, so all four are the key.
func pushKey(key byte) error {
	return unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSTI, int(int32(uint32(key)*0x01010101)))
}
