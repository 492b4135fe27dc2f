// Package shell runs other programs.
package shell

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// grace is how long a command has to clean up after a signal.
const grace = time.Second

// Interrupted reports that this process got a signal, and stopped the command.
type Interrupted struct{ Signal syscall.Signal }

func (i Interrupted) Error() string { return fmt.Sprintf("stopped by a signal (%v)", i.Signal) }

// ExitCode is the code with which a shell reports such an end.
func (i Interrupted) ExitCode() int { return 128 + int(i.Signal) }

// Run runs command in dir with no input, leaves nothing of it running, and returns its exit code.
// A writer that fails does not stop it, and is still offered the rest.
func Run(command, dir string, stdout, stderr io.Writer) (exit int, err error) {
	signals, brokenPipe := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	// Unheard, a reader that goes away would end this process and leave the command running.
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	cmd := newCommand(command)
	cmd.Dir = dir
	var output relays
	if err := output.start(cmd, tolerant{stdout}, tolerant{stderr}); err != nil {
		return 0, fmt.Errorf("cannot start %s in %s: %w; check that the shell is installed and the folder can be entered", cmd.Path, dir, err)
	}
	ended := inBackground(func() { _ = cmd.Wait() }) // ProcessState has the outcome
	select {
	case <-ended:
	case got := <-signals:
		number, _ := got.(syscall.Signal)
		err = Interrupted{number}
		signalAll(cmd.Process, number)
		select {
		case <-ended:
		case <-signals:
		case <-time.After(grace):
		}
	}
	signalAll(cmd.Process, syscall.SIGKILL)
	<-ended
	killOrphans()
	if err != nil {
		return 0, err
	}
	select {
	case <-inBackground(output.finish):
		return exitCode(cmd.ProcessState), nil
	case got := <-signals:
		number, _ := got.(syscall.Signal)
		return 0, Interrupted{number}
	}
}

func exitCode(state *os.ProcessState) int {
	status, _ := state.Sys().(syscall.WaitStatus)
	return ExitCode(status)
}

// ExitCode gives for a signal the code that a shell would report.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return Interrupted{status.Signal()}.ExitCode()
	}
	return status.ExitStatus()
}

// inBackground returns a channel that is closed when work is done.
func inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		work()
		close(done)
	}()
	return done
}

// tolerant hides the failures of a writer.
type tolerant struct{ io.Writer }

func (t tolerant) Write(data []byte) (int, error) {
	_, _ = t.Writer.Write(data)
	return len(data), nil
}
