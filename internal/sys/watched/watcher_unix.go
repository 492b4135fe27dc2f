//go:build unix

package watched

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"fieldnotes/internal/sys/terminal"
)

// watcher follows the marks of one shell.
type watcher struct {
	session *terminal.Session
	reports *reports
	active  chan struct{}
	// busy says that the shell runs a line. It is running if its output is being recorded.
	busy    bool
	running *Command

	mu sync.Mutex
	// unhooked is the process id of a bash that is yet to install its hooks, or 0.
	unhooked int
	typed    typing
}

// watch runs the shell that prepare returns, until it ends.
func watch(steps Steps, prepare func(home folder, token string) (*exec.Cmd, error)) (exit int, err error) {
	session, err := terminal.Open()
	if err != nil {
		return 0, err
	}
	defer session.Close()
	home, err := newFolder()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(string(home))
	if err := os.WriteFile(home.token(), []byte(session.Token), 0o600); err != nil {
		return 0, err
	}
	reports, err := startReports(home, steps.Reporter)
	if err != nil {
		return 0, err
	}
	cmd, err := prepare(home, session.Token)
	if err != nil {
		return 0, err
	}
	cmd.Env = append(cmd.Env, IDVariable+"="+string(home))
	w := &watcher{session: session, reports: reports, active: make(chan struct{}, 1)}
	session.OnMark, session.OnOutput, session.OnKeys = w.marked, w.sawOutput, w.pressed
	go w.followForeground()
	if exit, err = session.Shell(cmd); err != nil {
		return 0, fmt.Errorf("%s cannot be started: %w; check SHELL", cmd.Path, err)
	}
	return exit, nil
}

// marked acts on the marks that the hooks write.
func (w *watcher) marked(mark terminal.Mark) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch mark.Kind {
	case "bash":
		w.unhooked, _ = strconv.Atoi(mark.Field(0))
		if InTrial() {
			go w.askForPrompt(w.unhooked)
		}
	case "cannot":
		w.unhooked = 0
		say(refusal(mark.Field(0)))
	case "start":
		w.started(mark.Field(1), mark.Field(0))
	case "history":
		line := historyLine{control: mark.Field(1), filtered: mark.Field(2) != "", before: mark.Field(3), last: mark.Field(4)}
		w.started(line.text(string(w.typed.keys)), mark.Field(0))
	case "end":
		w.ended(mark)
	}
}

// say writes to the real terminal, which is raw.
func say(text string) { _, _ = os.Stdout.WriteString(strings.ReplaceAll(text, "\n", "\r\n")) }

func (w *watcher) started(line, dir string) {
	w.typed.taken()
	w.busy, w.running = true, nil
	w.session.Cut()
	if line != "" && !strings.ContainsAny(line[:1], " \t") {
		w.running = &Command{Line: line, Dir: dir}
		w.session.Record()
	}
}

// ended takes a mark with the prompt's ticket, the exit code, that of each part of a pipeline, and the folder.
func (w *watcher) ended(mark terminal.Mark) {
	follow(mark.Field(3))
	if InTrial() {
		say(isWatched + "\n")
	}
	end := ending{
		ticket: mark.Field(0), dir: mark.Field(3), command: w.running, recording: w.session.Cut(), typedAhead: w.typed.ahead,
	}
	if end.command != nil {
		end.command.Exit, _ = strconv.Atoi(mark.Field(1)) // it is the shell's $?
		end.failed = end.command.Exit != 0 || slices.ContainsFunc(strings.Fields(mark.Field(2)), failedInPipeline)
	}
	if !w.busy {
		w.typed.taken() // the line was empty
	}
	w.unhooked, w.busy, w.running = 0, false, nil
	w.reports.add(end)
}

// failedInPipeline lets pass a program that was cut short by the next one, as by head.
func failedInPipeline(code string) bool {
	return code != "0" && code != strconv.Itoa(128+int(syscall.SIGPIPE))
}

func (w *watcher) pressed(keys []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.typed.add(keys)
	if w.unhooked != 0 && bytes.ContainsAny(keys, "\r\n") {
		go w.hookLate(w.unhooked)
	}
}

// hookLate is for a bash whose start-up files have replaced PS0, so that a line runs without a mark. It asks
// for the hooks while bash waits for a job, the one time at which a signal can do no harm.
func (w *watcher) hookLate(bash int) {
	const pace, rounds = 20 * time.Millisecond, 10
	for range rounds {
		hadJob := w.session.Foreground() != bash
		time.Sleep(pace)
		w.mu.Lock()
		isUnmarked := w.unhooked == bash && !w.busy
		w.mu.Unlock()
		if !isUnmarked {
			return
		}
		if hadJob && w.session.Foreground() != bash {
			_ = syscall.Kill(bash, syscall.SIGURG)
			return
		}
	}
}

// follow moves this process to the shell's folder. A terminal opens a new tab or pane in the
// folder of the process in its foreground, and that is now the watcher.
func follow(dir string) {
	_ = os.Chdir(dir) //nolint:forbidigo // the watcher opens no store, and uses no relative path
}

func (w *watcher) sawOutput() {
	select {
	case w.active <- struct{}{}:
	default:
	}
}

// followForeground covers `cd src && vim` and nested shells, on a system that has /proc.
func (w *watcher) followForeground() {
	for range w.active {
		time.Sleep(100 * time.Millisecond)
		follow(fmt.Sprintf("/proc/%d/cwd", w.session.Foreground()))
	}
}
