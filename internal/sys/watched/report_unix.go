//go:build unix

package watched

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/text/shellwords"
)

const (
	// patience is how long the watcher and a reporter wait for each other.
	patience = 5 * time.Second
	// mostAwaited is as many failed commands as a chat follows at once.
	mostAwaited = 10
)

// ending is the end of a line, which a prompt follows.
type ending struct {
	// ticket tells this prompt's response from that of one which Ctrl-C cut short.
	ticket string
	// dir is the folder in which the line has left the shell.
	dir string
	// command is nil if the line was empty, or is not to be seen.
	command   *Command
	recording func() terminal.Recording
	failed    bool
	// typedAhead are lines that the command may have read, although they came before it started.
	typedAhead []string
}

// reports has the commands of one shell reported, in their order.
type reports struct {
	home      folder
	reporter  []string
	responses int
	// dir is the shell's folder after the last command.
	dir       string
	hasFailed bool
	// awaited are the last lines that failed.
	awaited []string
	queue   chan func()
	// next is the command for the reporter that is about to ask.
	next atomic.Pointer[Command]
	// env is that of the last reporter. It names the store that has the failures.
	env atomic.Pointer[[]string]
	// unsaid is what reporters printed while no prompt waited for them.
	unsaid atomic.Pointer[string]
}

func startReports(home folder, reporter []string) (*reports, error) {
	listener, err := net.Listen("unix", home.socket())
	if err != nil {
		return nil, fmt.Errorf("no socket can be made for its hooks: %w; set TMPDIR to a short path", err)
	}
	r := &reports{home: home, reporter: home.reporter(reporter), queue: make(chan func(), 256)}
	// As we hold both of its ends, a prompt can open and close the pipe at any time.
	if err = unix.Mkfifo(home.responses(), 0o600); err == nil {
		r.responses, err = unix.Open(home.responses(), unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("no pipe can be made for its hooks: %w; check TMPDIR", err)
	}
	go r.serve(listener)
	go func() {
		for report := range r.queue {
			report()
		}
	}()
	return r, nil
}

// add tells the prompt whether to start a reporter and wait for it. The prompt waits after a command that failed,
// after one that may have mended a failure, and when a file that was given to WakeOn has changed.
func (r *reports) add(end ending) {
	if text := r.unsaid.Swap(nil); text != nil {
		say(*text)
	}
	if end.command == nil {
		r.tell(end, "none")
		return
	}
	line := end.command.Line
	mayMend := slices.ContainsFunc(r.awaited, func(failed string) bool { return resembles(line, failed) })
	hasMoved := end.dir != r.dir
	r.hasFailed, r.dir = r.hasFailed || end.failed, end.dir
	// Only a reporter that the shell has started knows its variables. A cd is worth no wait, unless more follows it.
	isUnknown := r.env.Load() == nil || hasMoved && len(shellwords.Calls(line)) > 1
	mustWait := end.failed || mayMend || isUnknown || r.home.isWoken()
	mayHaveOtherFiles := hasMoved || end.command.Foreign()
	if !r.hasFailed { // until a command has failed, none is a remedy
		end.command = nil
	}
	switch {
	case mustWait:
		r.queue <- func() {
			r.offer(end)
			r.tell(end, "report")
		}
	case r.hasFailed || mayHaveOtherFiles:
		r.tell(end, "none")
		select {
		case r.queue <- func() { r.reportAside(end) }:
		default: // reporters are stuck, and the terminal must go on
		}
	default:
		r.tell(end, "none")
	}
	r.awaited = slices.DeleteFunc(r.awaited, func(failed string) bool { return failed == line })
	if end.failed {
		r.awaited = append(r.awaited[max(0, len(r.awaited)-mostAwaited+1):], line)
	}
}

func (r *reports) tell(end ending, response string) {
	_, _ = unix.Write(r.responses, []byte(end.ticket+" "+response+"\n")) // fails only if no prompt reads any
}

func (r *reports) offer(end ending) {
	command := end.command
	if command == nil { // the reporter only looks at its files
		r.next.Store(&Command{})
		return
	}
	command.Recording = end.recording()
	command.Typed = command.Typed || slices.ContainsFunc(end.typedAhead, func(line string) bool {
		return strings.Contains(command.Text, line) && !strings.Contains(command.Line, line)
	})
	r.next.Store(command)
}

// reportAside starts the reporter behind the prompt.
func (r *reports) reportAside(end ending) {
	r.offer(end)
	cmd := exec.Command(r.reporter[0], r.reporter[1:]...)
	cmd.Dir, cmd.Env = end.dir, *r.env.Load()
	if said, _ := cmd.CombinedOutput(); len(said) > 0 { // after a command that passed, nobody waits for an error
		r.unsaid.Store(new(string(said)))
	}
}

// serve takes each reporter's environment, and hands it the command that it was started for.
func (r *reports) serve(listener net.Listener) {
	for {
		reporter, err := listener.Accept()
		if err != nil {
			return
		}
		_ = reporter.SetDeadline(time.Now().Add(patience))
		var env []string
		if err := json.NewDecoder(reporter).Decode(&env); err == nil {
			r.env.Store(&env)
		}
		if command := r.next.Swap(nil); command != nil {
			_ = json.NewEncoder(reporter).Encode(command) // the reporter may have been interrupted
		}
		_ = reporter.Close()
	}
}

// Ended is the reporter's part: it returns the command that it has been started for, which may be empty.
func Ended(socket string) (command Command, err error) {
	signal.Ignore(syscall.SIGTSTP) // or Ctrl-Z would make a job of it
	watcher, err := net.Dial("unix", socket)
	if err != nil {
		return command, err
	}
	defer func() { _ = watcher.Close() }()
	_ = watcher.SetDeadline(time.Now().Add(patience))
	if err := json.NewEncoder(watcher).Encode(os.Environ()); err != nil {
		return command, err
	}
	return command, json.NewDecoder(watcher).Decode(&command)
}
