//go:build unix

package watched

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"fieldnotes/internal/text/plain"
)

// In a trial, the watcher says when the shell's hooks have reached it, and repeats every refusal.
// Nothing is typed, since a start-up file may ask a question or attach to a tmux.
const (
	trialVariable = "FIELDNOTES_SHELL_TRIAL"
	isWatched     = "fieldnotes: this shell is watched"
	// trialPatience is for slow start-up files.
	trialPatience = 10 * time.Second
)

// InTrial reports whether Try has started the shell that has started us.
func InTrial() bool { return os.Getenv(trialVariable) != "" }

// Try starts a shell as terminals do, as a login shell and not, and says whether both are watched.
func Try(program string) Status {
	shell := filepath.Base(program)
	if !slices.Contains(Shells, shell) {
		return Status{Shell: program, Problem: "only bash, zsh and fish can be; `SHELL=bash fieldnotes run` starts one that is"}
	}
	var usual, login string
	var trials sync.WaitGroup
	trials.Go(func() { usual = try(program, shell) })
	trials.Go(func() { login = try(program, "-"+shell) })
	trials.Wait()
	if usual == "" && login != "" {
		login = "as a login shell, " + login
	}
	problem := cmp.Or(usual, login)
	return Status{Shell: program, Watched: problem == "", Problem: problem}
}

// try returns why a shell that is started under this name is not watched, or "".
func try(program, name string) (problem string) {
	cmd := exec.Command(program)
	cmd.Args[0] = name
	cmd.Dir, _ = os.UserHomeDir()
	// These describe our caller, and not a new terminal.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == IDVariable || name == offVariable || slices.Contains(drivenBy, name)
	})
	cmd.Env = append(cmd.Env, trialVariable+"=1", "TERM=xterm")
	screen, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 500})
	if err != nil {
		return fmt.Sprintf("it cannot be started: %v; check SHELL", err)
	}
	outcome := make(chan string, 1)
	go func() { outcome <- readTrial(screen) }()
	select {
	case problem = <-outcome:
	case <-time.After(trialPatience):
		problem = neverWatched
	}
	hangUp(cmd, screen)
	return problem
}

const neverWatched = "its start-up files did not lead to a watched prompt; check that they reach our lines, " +
	"ask nothing, start no other program in the shell's place, and leave FIELDNOTES_SHELL unset"

// readTrial plays the terminal until the watcher has spoken.
func readTrial(screen *os.File) (problem string) {
	var shown string
	for buf := make([]byte, 16<<10); ; {
		n, err := screen.Read(buf)
		piece := string(buf[:n])
		// Some shells wait to hear where the cursor is, and which terminal this is.
		if strings.Contains(piece, "\x1b[6n") {
			_, _ = screen.WriteString("\x1b[1;1R")
		}
		if strings.Contains(piece, "\x1b[c") || strings.Contains(piece, "\x1b[0c") {
			_, _ = screen.WriteString("\x1b[?62c")
		}
		shown = shown[max(0, len(shown)-1024):] + piece
		_, cause, _ := strings.Cut(shown, notWatched)
		cause, _, refused := strings.Cut(cause, "\r")
		switch {
		case refused:
			return plain.Line(cause)
		case strings.Contains(shown, isWatched):
			return ""
		case err != nil:
			return neverWatched
		}
	}
}

// hangUp ends a trial as closing a window would. The foreground job is the watcher, which then tidies up.
func hangUp(cmd *exec.Cmd, screen *os.File) {
	if job, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPGRP); err == nil && job > 0 {
		_ = syscall.Kill(-job, syscall.SIGHUP)
	}
	killer := time.AfterFunc(time.Second, func() { _ = cmd.Process.Kill() })
	defer killer.Stop()
	_ = cmd.Wait() // it was hung up on
	screen.Close()
}

// askForPrompt has bash install its hooks and show a new prompt, which it otherwise does after the first line.
func (w *watcher) askForPrompt(bash int) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		w.mu.Lock()
		waiting := w.unhooked == bash
		w.mu.Unlock()
		if !waiting {
			return
		}
		if w.session.Raw() && w.session.Foreground() == bash {
			_ = syscall.Kill(bash, syscall.SIGURG)
			_ = syscall.Kill(bash, syscall.SIGINT)
			time.Sleep(200 * time.Millisecond)
		}
	}
}
