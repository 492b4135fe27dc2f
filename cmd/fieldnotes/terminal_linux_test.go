package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// prompt is that of every shell in these tests, after the last exit code. No typed line holds it.
const prompt = "]> "

// screen is a person at a terminal.
type screen struct {
	*user
	cmd *exec.Cmd
	pty *os.File

	mu     sync.Mutex
	shown  []byte
	offset int // what lies before it has been looked at
}

// needs skips a test on a machine without one of its programs. .ci/run installs them all.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}

// inEachShell gives test a user of bash, and one of zsh, who has a note and a script that fails with its fault.
func inEachShell(t *testing.T, test func(u *user, shell string)) { inShells(t, test, "bash", "zsh") }

// inFishToo is for a test whose lines mean the same to fish.
func inFishToo(t *testing.T, test func(u *user, shell string)) {
	inShells(t, test, "bash", "zsh", "fish")
}

func inShells(t *testing.T, test func(u *user, shell string), shells ...string) {
	t.Parallel()
	for _, shell := range shells {
		t.Run(shell, func(t *testing.T) {
			needs(t, shell)
			test(shellUser(t, shell), shell)
		})
	}
}

const quotaFault = "upload: error: bucket quota exceeded for tenant storage pool"

func shellUser(t *testing.T, shell string) *user {
	u := newUser(t)
	path, err := exec.LookPath(shell)
	u.must(err)
	u.env = append(u.env, "SHELL="+path, "TERM=xterm", "LANG=C.UTF-8", "TMPDIR="+shortDir(t))
	// Only the start-up files name the store, as they would for a person.
	common := "export FIELDNOTES_STORE_DIR=~/store\nalias hello='echo from my file'\n"
	u.put(".bashrc", common+"HISTCONTROL=ignoreboth\nPROMPT_COMMAND='history -a'\nPS1='[$?]> '\n")
	u.put(".zshrc", common+"precmd_functions=()\nPS1='[%?]> '\n")
	if shell == "fish" {
		u.put(".config/fish/config.fish", "set -gx FIELDNOTES_STORE_DIR ~/store\nalias hello='echo from my file'\n"+
			"set fish_greeting\nset fish_autosuggestion_enabled 0\nfunction fish_prompt; echo -n \"[$status]> \"; end\n")
		// Without this folder, a new user's fish spends a while on reading every man page.
		u.put(".local/share/fish/generated_completions/none", "")
		u.put(".cache/fish/generated_completions/none", "")
	}
	u.put("upload", "#!/bin/sh\n[ -e raised ] || { echo '"+quotaFault+"'; exit 3; }\n")
	u.write("notes/quota.md", "# The bucket is full\n\n```\n"+quotaFault+"\n```\n\n## Fix\nRaise the quota.\n")
	return u
}

// shortDir is for sockets, whose paths have a low limit.
func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "t")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// put writes an executable file in the home folder.
func (u *user) put(name, content string) {
	u.Helper()
	path := filepath.Join(u.home, name)
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	syscall.ForkLock.RLock() // a child that held it open would keep it from being run
	defer syscall.ForkLock.RUnlock()
	u.must(os.WriteFile(path, []byte(content), 0o755))
}

// open starts a program as a terminal window does.
func (u *user) open(words ...string) *screen {
	u.Helper()
	s := &screen{user: u, cmd: exec.Command(words[0], words[1:]...)}
	s.cmd.Dir, s.cmd.Env = u.home, u.env
	master, err := pty.StartWithSize(s.cmd, &pty.Winsize{Rows: 30, Cols: 200})
	u.must(err)
	s.pty = master
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		for buf := make([]byte, 4096); ; {
			n, err := master.Read(buf)
			s.mu.Lock()
			s.shown = append(s.shown, buf[:n]...)
			s.mu.Unlock()
			for question, reply := range map[string]string{"\x1b[6n": "\x1b[7;1R", "\x1b[0c": "\x1b[?62c"} {
				if strings.Contains(string(buf[:n]), question) {
					_, _ = master.WriteString(reply)
				}
			}
			if err != nil {
				return
			}
		}
	}()
	u.Cleanup(func() {
		// Closing a window tells the shell, and then the job in its foreground. Either may have ended.
		if job, _ := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPGRP); job > 0 {
			_ = s.cmd.Process.Signal(syscall.SIGHUP)
			_ = syscall.Kill(-job, syscall.SIGHUP)
		}
		select {
		case <-closed:
		case <-time.After(20 * time.Second):
			u.Errorf("%q left something on its terminal", words)
		}
		master.Close()
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
	})
	return s
}

// shell opens a terminal and waits for the first prompt.
func (u *user) shell(words ...string) *screen {
	u.Helper()
	s := u.open(words...)
	s.await(prompt)
	return s
}

func (s *screen) press(keys string) {
	s.Helper()
	_, err := s.pty.WriteString(keys)
	s.must(err)
}

func (u *user) waitFor(what func() string, holds func() bool) {
	u.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatalf("gave up waiting for %s", what())
		}
	}
}

// await returns what is shown from the last wait up to and including text.
func (s *screen) await(text string) (shown string) {
	s.Helper()
	s.waitFor(func() string { return fmt.Sprintf("%q after %q", text, shown) }, func() (found bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if shown, _, found = strings.Cut(string(s.shown[s.offset:]), text); found {
			shown += text
			s.offset += len(shown)
		}
		return found
	})
	return shown
}

// enter types a line, and fails unless each wanted text is shown between it and the next prompt's end.
func (s *screen) enter(line string, wanted ...string) (shown string) {
	s.Helper()
	s.press(line + "\r")
	s.await("\n")
	shown = s.await(prompt)
	for _, text := range wanted {
		if !strings.Contains(shown, text) {
			s.Errorf("%q showed %q, want %q", line, shown, text)
		}
	}
	return shown
}

// text returns all that has been shown so far.
func (s *screen) text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.shown)
}

func (s *screen) exitCode() int {
	_ = s.cmd.Wait()
	return s.cmd.ProcessState.ExitCode()
}

// keptNowhere fails if a file of ours holds one of the texts.
func (u *user) keptNowhere(texts ...string) {
	u.Helper()
	files, err := contents(u.home)
	u.must(err)
	for name, content := range files {
		ours := strings.Contains(name, "/store/") || strings.Contains(name, "fieldnotes")
		at := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(content, text) })
		if ours && at >= 0 {
			u.Errorf("%s holds %q", name, texts[at])
		}
	}
}
