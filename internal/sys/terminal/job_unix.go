//go:build unix

package terminal

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"fieldnotes/internal/sys/shell"
)

// backgroundPace is how often a job in the background looks whether it has the terminal again.
// No signal tells it so.
const backgroundPace = 50 * time.Millisecond

// job is a program that leads a process group on the pseudo-terminal.
type job struct {
	pid int
	// isShell says that SIGHUP means the end of its terminal. A server may take it for "reload".
	isShell bool
	// next waits until it has stopped or ended.
	next func() syscall.WaitStatus
}

// Shell runs a shell, which does its own job control, and returns its exit code.
func (s *Session) Shell(cmd *exec.Cmd) (exit int, err error) {
	passed, err := s.attend(func() (job, error) {
		if err := s.start(cmd); err != nil {
			return job{}, err
		}
		// When a window closes, the outer shell takes the terminal back. Stopped then, we would stay for good.
		signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU)
		started := child(cmd.Process.Pid)
		started.isShell = true
		return started, nil
	})
	return passed.Exit, err
}

func child(pid int) job {
	return job{pid: pid, next: func() (status syscall.WaitStatus) {
		for {
			if _, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil); !errors.Is(err, syscall.EINTR) {
				return status
			}
		}
	}}
}

// attend starts a job and stands in for it at the real terminal until it has ended.
func (s *Session) attend(start func() (job, error)) (passed shell.Passed, err error) {
	signals := make(chan os.Signal, 8)
	shell.Intercept(signals, syscall.SIGWINCH)
	defer signal.Stop(signals)
	s.takeKeys()
	defer s.releaseKeys()
	running, err := start()
	if err != nil {
		return passed, err
	}
	shown, changes := make(chan struct{}), make(chan syscall.WaitStatus)
	go s.relayKeys()
	go func() {
		s.relayOutput()
		close(shown)
	}()
	go func() {
		for stopped := true; stopped; {
			status := running.next()
			stopped = status.Stopped()
			changes <- status
		}
	}()
	finishOutput := sync.OnceFunc(func() {
		s.endOutput()
		<-shown
	})
	hangUp := func() {
		finishOutput()
		s.Close()
	}
	for {
		var again <-chan time.Time
		if !s.takeKeys() {
			again = time.After(backgroundPace)
		}
		select {
		case <-again:
		case <-s.gone:
			hangUp()
		case got := <-signals:
			passed.Interrupted = passed.Interrupted || got == os.Interrupt || got == syscall.SIGTERM
			switch number, _ := got.(syscall.Signal); {
			case number == syscall.SIGWINCH:
				s.resize()
			case number == syscall.SIGHUP && running.isShell:
				hangUp()
			default:
				_ = syscall.Kill(running.pid, number) // fails if it has ended
			}
		case status := <-changes:
			if status.Stopped() {
				s.suspend(running)
				continue
			}
			if !running.isShell {
				s.unread = s.takeBackKeys()
				finishOutput()
				s.leaveOutput()
			}
			hangUp()
			passed.Exit = shell.ExitCode(status)
			passed.Interrupted = passed.Interrupted || s.interruptTyped.Load()
			passed.KilledByKey = s.interruptTyped.Load() && status.Signaled() && status.Signal() == syscall.SIGINT
			return passed, nil
		}
	}
}

// suspend stops our own job, as Ctrl-Z would have, and lets the program go on when we do.
func (s *Session) suspend(stopped job) {
	time.Sleep(backgroundPace) // its last output puts the screen in order
	s.releaseKeys()
	_ = syscall.Kill(0, syscall.SIGTSTP)
	// The stop may take a moment to reach this thread. Where no shell could resume us, it never comes.
	time.Sleep(backgroundPace)
	s.takeKeys()
	_ = syscall.Kill(-stopped.pid, syscall.SIGCONT)
}
