//go:build unix

package watched

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// patience is how long the prompt waits for a terminal that is slow to show a command's output.
const patience = 5 * time.Second

// serve hands each reporter the output that its ticket names.
func (w *watcher) serve(listener net.Listener) {
	for {
		reporter, err := listener.Accept()
		if err != nil {
			return
		}
		w.answer(reporter)
		_ = reporter.Close()
	}
}

func (w *watcher) answer(reporter net.Conn) {
	_ = reporter.SetDeadline(time.Now().Add(patience))
	var token, number string
	if _, err := fmt.Fscanln(reporter, &token, &number); err != nil || token != w.session.Token {
		return
	}
	for late := time.After(patience); ; {
		select {
		case <-late:
			return
		case last := <-w.ended:
			if last.number == number {
				_ = json.NewEncoder(reporter).Encode(last.recording()) // the reporter may have been interrupted
				return
			}
		}
	}
}

// Ended is the reporter's part: it returns the command that the shell's hook has started it for.
func Ended(socket string, exit int) (Command, error) {
	signal.Ignore(syscall.SIGTSTP) // or Ctrl-Z would make a job of it
	take := func(name string) string {
		defer func() { _ = os.Unsetenv(name) }()
		return os.Getenv(name)
	}
	command := Command{Line: take("FIELDNOTES_ENDED_COMMAND"), Dir: take("FIELDNOTES_ENDED_DIR"), Exit: exit}
	watcher, err := net.Dial("unix", socket)
	if err != nil {
		return command, err
	}
	defer func() { _ = watcher.Close() }()
	_ = watcher.SetDeadline(time.Now().Add(patience))
	if _, err := fmt.Fprintln(watcher, take("FIELDNOTES_ENDED_TICKET")); err != nil {
		return command, err
	}
	return command, json.NewDecoder(watcher).Decode(&command.Recording)
}
