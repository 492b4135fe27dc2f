//go:build unix

package shell

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// newCommand prefers bash, in which agents write and try their commands. A session of its own
// makes the command one process group, and makes a prompt on the terminal fail rather than hang.
func newCommand(command string) *exec.Cmd {
	program, err := exec.LookPath("bash")
	if err != nil {
		program = "/bin/sh"
	}
	adoptOrphans()
	cmd := exec.Command(program, "-c", "--", command)
	cmd.SysProcAttr = detached()
	return cmd
}

func signalAll(leader *os.Process, signal syscall.Signal) {
	_ = syscall.Kill(-leader.Pid, signal) // fails if they have all ended
}

func passedSignals() []os.Signal {
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}
}

// cameFromKeyboard reports whether a terminal has sent the signal to the program already. A
// second interrupt makes many programs skip their clean-up.
func cameFromKeyboard(signal os.Signal) bool {
	if signal != os.Interrupt && signal != syscall.SIGQUIT {
		return false
	}
	own, _ := unix.Getpgid(0)
	return slices.ContainsFunc([]int{unix.Stdin, unix.Stdout, unix.Stderr}, func(stream int) bool {
		foreground, err := unix.IoctlGetInt(stream, unix.TIOCGPGRP)
		return err == nil && foreground == own
	})
}

// EndByInterrupt ends this process as Ctrl-C would. A shell stops its script only for a command
// that ends so, and goes on after one that exits with any code.
func EndByInterrupt() {
	signal.Reset(os.Interrupt)
	_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
	time.Sleep(grace) // another thread may be the one that gets it
}

func readerGone(err error) bool { return errors.Is(err, syscall.EPIPE) }

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
