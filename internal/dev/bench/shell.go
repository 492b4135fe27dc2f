package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/creack/pty"
)

const shellPrompt = "ready> "

// runShell times the printing of 200 MB in a watched bash against script, and each shell's prompt against a plain one.
func runShell(binary string) error {
	dir, err := os.MkdirTemp("", "fieldnotes-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := setting{binary, dir}
	err = s.write(map[string]string{
		".bashrc": "PS1='" + shellPrompt + "'\n", ".zshrc": "PS1='" + shellPrompt + "'\n",
		".config/fish/config.fish": "function fish_prompt; echo -n '" + shellPrompt + "'; end\n" +
			"set fish_autosuggestion_enabled 0\n",
		// Without these folders, a new user's fish reads every man page.
		".local/share/fish/generated_completions/none": "", ".cache/fish/generated_completions/none": "",
		"store/notes/none.md": "# None\n",
	})
	if err != nil {
		return err
	}
	fmt.Println("| Task | A watched shell | Peer | Its time | Ratio | Added |\n|---|---:|---|---:|---:|---:|")
	for _, shell := range []string{"bash", "zsh", "fish"} {
		if _, missing := exec.LookPath(shell); missing == nil {
			err = errors.Join(err, s.racePrompts(shell))
		}
	}
	return errors.Join(err, s.racePrinting())
}

func printShellRow(task, peer string, ours, theirs figures) {
	fmt.Printf("| %s | %s | %s | %s | %.2f | %.1f ms |\n", task, readable(ours.median()), peer, readable(theirs.median()),
		ours.median().Seconds()/theirs.median().Seconds(), (ours.median()-theirs.median()).Seconds()*1000)
}

func (s setting) racePrinting() error {
	const size, rounds = 200_000_000, 3
	line := "compiling internal/storage/replication/checkpoint.go with 14 imports: done\n"
	err := s.write(map[string]string{"log": strings.Repeat(line, size/len(line))})
	var ours, theirs figures
	for round := 0; round < rounds && err == nil; round++ {
		err = errors.Join(ours.print(s, size, s.fieldnotes("run")), theirs.print(s, size, []string{"script", "-q", "/dev/null"}))
	}
	if err == nil {
		printShellRow("print 200 MB", "`script`", ours, theirs)
	}
	return err
}

// racePrompts times a command that passes, from Enter to the next prompt. After a failure it may be a remedy, and is kept.
func (s setting) racePrompts(shell string) error {
	const rounds = 51
	watched, err := s.openWindow(shell, s.fieldnotes("run"))
	if err != nil {
		return err
	}
	defer watched.close()
	plain, err := s.openWindow(shell, []string{shell})
	if err != nil {
		return err
	}
	defer plain.close()
	for _, stage := range [][2]string{{"", "true"}, {", with a failure open", "sh -c 'echo error: no spool; exit 3'"}} {
		var ours, theirs, untimed figures
		err := errors.Join(untimed.enter(watched, stage[1]), untimed.enter(plain, stage[1]))
		for round := 0; round < rounds && err == nil; round++ {
			err = errors.Join(ours.enter(watched, "env true"), theirs.enter(plain, "env true"))
		}
		if err != nil {
			return err
		}
		printShellRow("a prompt of "+shell+stage[0], "a plain "+shell, ours, theirs)
	}
	return nil
}

// window is a terminal with a shell in it.
type window struct {
	*os.File
	cmd *exec.Cmd
}

func (s setting) openWindow(shell string, command []string) (window, error) {
	program, err := exec.LookPath(shell)
	if err != nil {
		return window{}, err
	}
	w := window{cmd: exec.Command(command[0], command[1:]...)}
	w.cmd.Dir = s.dir
	w.cmd.Env = []string{"HOME=" + s.dir, "PATH=" + os.Getenv("PATH"), "SHELL=" + program, "TERM=xterm", "LANG=C.UTF-8"}
	if w.File, err = pty.StartWithSize(w.cmd, &pty.Winsize{Rows: 24, Cols: 200}); err != nil {
		return w, err
	}
	return w, w.await("")
}

// await reads up to the first prompt that follows a text.
func (w window) await(text string) error {
	var shown []byte
	for buf := make([]byte, 4096); ; {
		n, err := w.Read(buf)
		shown = append(shown, buf[:n]...)
		if bytes.Contains(buf[:n], []byte("\x1b[0c")) { // fish 4 waits to hear which terminal this is
			_, err = w.WriteString("\x1b[?62c")
		}
		if _, after, _ := bytes.Cut(shown, []byte(text)); bytes.Contains(after, []byte(shellPrompt)) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%q showed no prompt: %s", w.cmd.Args, shown)
		}
	}
}

func (w window) close() {
	_, _ = w.WriteString("exit\r") // it may have ended
	_, _ = io.Copy(io.Discard, w)  // a terminal ends with an error
	_ = w.cmd.Wait()
	_ = w.Close()
}

// enter types a line, pauses as a person does, and times the rest.
func (f *figures) enter(w window, line string) error {
	if _, err := w.WriteString(line); err != nil {
		return err
	}
	time.Sleep(50 * time.Millisecond)
	return f.time(func() error {
		_, err := w.WriteString("\r")
		return errors.Join(err, w.await("\n"))
	})
}

// print times `cat log` in a new bash, from Enter to the shell's end.
func (f *figures) print(s setting, size int64, command []string) error {
	w, err := s.openWindow("bash", command)
	if err != nil {
		return err
	}
	defer w.close()
	return f.time(func() error {
		_, err := w.WriteString("cat log; exit\r")
		printed, _ := io.Copy(io.Discard, w) // a terminal ends with an error
		if err == nil && printed < size {
			err = fmt.Errorf("%q printed only %d bytes", command, printed)
		}
		return err
	})
}
