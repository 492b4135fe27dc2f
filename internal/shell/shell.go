// Package shell runs other programs.
package shell

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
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
	finishOutput, err := start(cmd, stdout, stderr)
	if err != nil {
		return 0, fmt.Errorf("cannot start %s in %s: %w; check that the shell is installed and the folder can be entered", cmd.Path, dir, err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(ended)
	}()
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
	case <-finishOutput():
	case got := <-signals:
		number, _ := got.(syscall.Signal)
		return 0, Interrupted{number}
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Interrupted{status.Signal()}.ExitCode(), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// start uses pipes of its own, since exec's would make Wait wait for every process that holds one.
// finish returns a channel that is closed when the output has been passed on.
func start(cmd *exec.Cmd, stdout, stderr io.Writer) (finish func() <-chan struct{}, err error) {
	var copying sync.WaitGroup
	over := make(chan struct{})
	for from, to := range map[*io.Writer]io.Writer{&cmd.Stdout: stdout, &cmd.Stderr: stderr} {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer w.Close()
		*from = w
		copying.Go(func() { drain(r, to, over) })
	}
	return func() <-chan struct{} {
		copied := make(chan struct{})
		close(over)
		go func() { copying.Wait(); close(copied) }()
		return copied
	}, cmd.Start()
}

// drain copies r to its end or, once the command is over, until r falls silent: a process that
// got away may hold it open for good.
func drain(r *os.File, to io.Writer, over <-chan struct{}) {
	defer r.Close()
	buf := make([]byte, 32<<10)
	for {
		_ = r.SetReadDeadline(time.Now().Add(grace))
		n, err := r.Read(buf)
		_, _ = to.Write(buf[:n])
		if os.IsTimeout(err) {
			select {
			case <-over:
				return
			default:
			}
		} else if err != nil {
			return
		}
	}
}
