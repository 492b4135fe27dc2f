//go:build unix

package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"fieldnotes/internal/sys/shell"
)

// A command does not lead its session itself: the system would ignore its Ctrl-Z, and hang up on
// what it leaves running. A second process of ours leads, as a shell would. It writes numbers to
// a pipe: the command's id, or minus the error that kept it from starting, and then each status.

// Command runs a program as if it had been started in our place. The leader's words start a
// process that calls Lead. An error means that the program could not be started.
func (s *Session) Command(leader, words []string) (shell.Passed, error) {
	if err := shell.Command(words).Err; err != nil {
		return shell.Passed{}, err
	}
	reports, pipe, err := os.Pipe()
	if err != nil {
		return shell.Passed{}, err
	}
	defer reports.Close()
	defer pipe.Close()
	// The pipe keeps its number, since the low ones may be the user's, as with make's job server.
	if _, err := unix.FcntlInt(pipe.Fd(), unix.F_SETFD, 0); err != nil {
		return shell.Passed{}, err
	}
	cmd := exec.Command(leader[0], append(append(leader[1:], fmt.Sprint(pipe.Fd())), words...)...)
	passed, err := s.attend(func() (started job, err error) {
		err = s.start(cmd)
		pipe.Close()
		if err == nil {
			_, err = fmt.Fscanln(reports, &started.pid)
		}
		if started.pid < 0 {
			err = syscall.Errno(-started.pid)
		}
		started.next = func() (status syscall.WaitStatus) {
			if _, err := fmt.Fscanln(reports, &status); err != nil {
				return syscall.WaitStatus(syscall.SIGHUP) // the leader was killed, which hangs up
			}
			return status
		}
		return started, err
	})
	giveBack(s.unread)
	if s.interruptTyped.Load() {
		// The real terminal would have told the script that started us, too.
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		_ = syscall.Kill(0, syscall.SIGINT)
	}
	return passed, err
}

// Lead is the leader's part of Command. Its words are the pipe's number and the program.
func Lead(words []string) error {
	var number int
	if _, err := fmt.Sscan(words[0], &number); err != nil || len(words) < 2 {
		return errors.New("this step is for fieldnotes itself; use `fieldnotes run -- COMMAND`")
	}
	syscall.CloseOnExec(number)
	reports := os.NewFile(uintptr(number), "reports")
	cmd := shell.Command(words[1:])
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true}
	if err := cmd.Start(); err != nil {
		cause := syscall.ENOENT
		errors.As(err, &cause)
		_, err = fmt.Fprintln(reports, -int(cause))
		return err
	}
	signal.Ignore(syscall.SIGTTOU)
	_, err := fmt.Fprintln(reports, cmd.Process.Pid)
	for running, stopped := child(cmd.Process.Pid), true; stopped && err == nil; {
		status := running.next()
		stopped = status.Stopped()
		if !stopped {
			// When a leader ends, the group in the foreground is hung up on.
			_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, os.Getpid())
		}
		_, err = fmt.Fprintln(reports, uint32(status))
	}
	return err
}
