//go:build unix

package watched

import (
	_ "embed" // the hooks
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fieldnotes/internal/sys/terminal"
	"fieldnotes/internal/text/plain"
)

var (
	//go:embed hooks.sh
	commonHooks string
	//go:embed hooks.bash
	bashHooks string
	//go:embed hooks.zsh
	zshHooks string
)

// Run runs a watched shell until it ends, and returns its exit code.
func (sh Shell) Run() (exit int, err error) {
	session, err := terminal.Open()
	if err != nil {
		return 0, err
	}
	defer session.Close()
	// Unlike the folder for temporary files, this one is not swept while a terminal stays open.
	dir, err := os.MkdirTemp(os.Getenv("XDG_RUNTIME_DIR"), "fieldnotes-")
	if err != nil {
		if dir, err = os.MkdirTemp("", "fieldnotes-"); err != nil {
			return 0, fmt.Errorf("cannot make a folder for the shell's hooks: %w; check TMPDIR", err)
		}
	}
	defer os.RemoveAll(dir)
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return 0, fmt.Errorf("cannot make a socket for the shell's hooks: %w; set TMPDIR to a short path", err)
	}
	defer func() { _ = listener.Close() }()
	cmd, hooks, err := sh.command(dir, session.Token, socket)
	if err != nil {
		return 0, err
	}
	w := watcher{session: session, hooks: hooks, ended: make(chan ending, 1), active: make(chan struct{}, 1)}
	session.OnMark, session.OnOutput = w.marked, w.stirred
	go w.serve(listener)
	go w.followForeground()
	if exit, err = session.Shell(cmd); err != nil {
		return 0, fmt.Errorf("cannot start %s: %w; check SHELL", sh.Program, err)
	}
	return exit, nil
}

// command writes the hooks to a file in dir, and returns the command of a shell that reads them.
func (sh Shell) command(dir, token, socket string) (cmd *exec.Cmd, hooks string, err error) {
	cmd = exec.Command(sh.Program)
	cmd.Env = os.Environ()
	if level, err := strconv.Atoi(os.Getenv("SHLVL")); err == nil && sh.Replaces {
		cmd.Env = append(cmd.Env, "SHLVL="+strconv.Itoa(level-1))
	}
	script := fmt.Sprintf("__fieldnotes_token=%s\n__fieldnotes_reporter=(%s)\n%s",
		token, plain.ShellLine(append(sh.Reporter, socket)...), commonHooks)
	script += fmt.Sprintf("export %s=$$-%d\n", IDVariable, time.Now().UnixMilli())
	if sh.Login {
		cmd.Args = append(cmd.Args, "--login")
	}
	if sh.Name == "zsh" {
		hooks, cmd.Env = filepath.Join(dir, ".zshenv"), append(cmd.Env, "ZDOTDIR="+dir)
		script += "unset ZDOTDIR\n"
		if own, set := os.LookupEnv("ZDOTDIR"); set {
			script += "export ZDOTDIR=" + plain.ShellWord(own) + "\n"
		}
		return cmd, hooks, os.WriteFile(hooks, []byte(script+zshHooks), 0o600)
	}
	hooks = filepath.Join(dir, "bashrc")
	if sh.Login {
		cmd.Args, cmd.Env = append(cmd.Args, "--posix"), append(cmd.Env, "ENV="+hooks)
	} else {
		cmd.Args = append(cmd.Args, "--rcfile", hooks)
	}
	rc := "~/.bashrc"
	if sh.StartupFile != "" {
		rc = plain.ShellWord(sh.StartupFile)
	}
	script += fmt.Sprintf("__fieldnotes_rc=%s __fieldnotes_env=%s\n", rc, plain.ShellWord(os.Getenv("ENV")))
	return cmd, hooks, os.WriteFile(hooks, []byte(script+bashHooks), 0o600)
}

// watcher follows the marks of one shell.
type watcher struct {
	session *terminal.Session
	// hooks is the file that holds the token, until the shell has read it.
	hooks string
	// ended holds the last command's ending until a reporter takes it.
	ended  chan ending
	active chan struct{}
}

// ending is the output of the command before the shell's prompt with this number.
type ending struct {
	number    string
	recording func() terminal.Recording
}

func (w *watcher) marked(mark terminal.Mark) {
	if mark.Kind == "C" {
		w.session.Record()
		return
	}
	if w.hooks != "" {
		os.Remove(w.hooks)
		w.hooks = ""
	}
	number, dir, _ := strings.Cut(mark.Detail, ";")
	follow(dir)
	select {
	case <-w.ended:
	default:
	}
	w.ended <- ending{number, w.session.Cut()}
}

// follow moves this process to the shell's folder. A terminal opens a new tab or pane in the
// folder of the process in its foreground, and that is now the watcher.
func follow(dir string) {
	_ = os.Chdir(dir) //nolint:forbidigo // the watcher opens no store, and uses no relative path
}

func (w *watcher) stirred() {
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
