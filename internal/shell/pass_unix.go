//go:build unix

package shell

import (
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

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

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
