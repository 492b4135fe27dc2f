package shell

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// Passed is how a program ended that ran on our own streams.
type Passed struct {
	// Exit is its exit code, or for a signal the code that a shell would report.
	Exit int
	// Interrupted says that it was told to stop, and so did not fail by itself.
	Interrupted bool
	// KilledByKey says that Ctrl-C ended it. See EndByInterrupt.
	KilledByKey bool
	// Unwritten is why some of its output was lost, if it was.
	Unwritten error
}

// Command returns the command that a shell would run for these words.
func Command(words []string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil // the user's own PATH says so
	}
	return cmd
}

// Intercept sends to a channel the signals that are meant for a program in whose place we stand,
// and some more.
func Intercept(signals chan<- os.Signal, more ...os.Signal) {
	for _, s := range append(passedSignals(), more...) {
		if !signal.Ignored(s) { // as under nohup, which the program should inherit
			signal.Notify(signals, s)
		}
	}
}

// Pass runs a program as if it had been started in our place, and shows its output to seen as
// well, from two goroutines. An error means that it could not be started.
func Pass(words []string, seen io.Writer) (Passed, error) {
	signals := make(chan os.Signal, 8)
	Intercept(signals, syscall.SIGPIPE)
	defer signal.Stop(signals)

	cmd := Command(words)
	cmd.Stdin = os.Stdin
	writers := []io.Writer{io.MultiWriter(seen, os.Stdout), io.MultiWriter(seen, os.Stderr)}
	out, _ := os.Stdout.Stat()
	if diagnostics, _ := os.Stderr.Stat(); os.SameFile(out, diagnostics) {
		writers = writers[:1]
	}
	output := relays{streams: [2]*os.File{os.Stdout, os.Stderr}}
	if err := output.start(cmd, writers...); err != nil {
		return Passed{}, err
	}
	ended := inBackground(func() {
		_ = cmd.Wait() // ProcessState has the outcome
		output.finish()
	})
	var passed Passed
	for {
		select {
		case got := <-signals:
			passed.Interrupted = passed.Interrupted || got == os.Interrupt || got == syscall.SIGTERM
			if got != syscall.SIGPIPE && !cameFromKeyboard(got) {
				_ = cmd.Process.Signal(got) // fails if it has ended
			}
			if !passed.Interrupted || !output.over.Load() {
				continue
			}
		case <-ended:
		}
		passed.Exit = exitCode(cmd.ProcessState)
		status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
		if status.Signaled() && status.Signal() == syscall.SIGINT && cameFromKeyboard(os.Interrupt) {
			passed.Interrupted = passed.Interrupted || arrives(signals)
			passed.KilledByKey = passed.Interrupted
		}
		if lost := output.unwritten.Load(); lost != nil {
			passed.Unwritten = *lost
		}
		return passed, nil
	}
}

// arrives waits a moment for a signal that was sent to the program and to us at once.
func arrives(signals <-chan os.Signal) bool {
	select {
	case <-signals:
		return true
	case <-time.After(grace / 10):
		return false
	}
}

// Detach starts a program that outlives this process and shares none of its streams.
func Detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
