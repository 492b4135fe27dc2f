package shell

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Passed is how a program ended that ran on our own streams.
type Passed struct {
	// Exit is its exit code, or for a signal the code that a shell would report.
	Exit int
	// Interrupted says that it was told to stop, and so did not fail by itself.
	Interrupted bool
}

// Pass runs a program as if it had been started in our place, and shows its output to seen as
// well, from two goroutines. An error means that it could not be started.
func Pass(words []string, seen io.Writer) (Passed, error) {
	signals := make(chan os.Signal, 8)
	for _, s := range append(passedSignals(), syscall.SIGPIPE) {
		if !signal.Ignored(s) { // as under nohup, which the program should inherit
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)

	cmd := exec.Command(words[0], words[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil // the user's own PATH says so
	}
	cmd.Stdin = os.Stdin
	var over atomic.Bool
	var relays sync.WaitGroup
	if err := startRelayed(cmd, seen, &relays, &over); err != nil {
		return Passed{}, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		over.Store(true)
		relays.Wait()
		close(ended)
	}()
	var passed Passed
	for {
		select {
		case got := <-signals:
			passed.Interrupted = passed.Interrupted || got == os.Interrupt || got == syscall.SIGTERM
			if got != syscall.SIGPIPE && !cameFromKeyboard(got) {
				_ = cmd.Process.Signal(got) // fails if it has ended
			}
			if !passed.Interrupted || !over.Load() {
				continue
			}
		case <-ended:
		}
		passed.Exit = cmd.ProcessState.ExitCode()
		if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			passed.Exit = Interrupted{status.Signal()}.ExitCode()
		}
		return passed, nil
	}
}

// startRelayed gives both streams one pipe if they go to one place, which keeps their order.
func startRelayed(cmd *exec.Cmd, seen io.Writer, relays *sync.WaitGroup, over *atomic.Bool) error {
	targets := []*os.File{os.Stdout, os.Stderr}
	out, _ := os.Stdout.Stat()
	if diagnostics, _ := os.Stderr.Stat(); os.SameFile(out, diagnostics) {
		targets = targets[:1]
	}
	for _, to := range targets {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		defer w.Close()
		if cmd.Stderr = w; to == os.Stdout {
			cmd.Stdout = w
		}
		relays.Go(func() { relay(r, io.MultiWriter(seen, to), over) })
	}
	return cmd.Start()
}

// relay stops when its reader has gone, which the program then learns from its own pipe, or when
// the program is over and what it left running has fallen silent.
func relay(r *os.File, to io.Writer, over *atomic.Bool) {
	defer r.Close()
	buf := make([]byte, 64<<10)
	for {
		wasOver := over.Load()
		_ = r.SetReadDeadline(time.Now().Add(grace / 4))
		n, err := r.Read(buf)
		if n > 0 {
			_, err = to.Write(buf[:n])
		}
		if err != nil && (wasOver || !os.IsTimeout(err)) {
			return
		}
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
