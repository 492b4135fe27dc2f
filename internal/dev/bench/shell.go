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

// runShell times the printing of 200 MB in a watched bash, and in a bash under script.
func runShell(binary string) error {
	const size, rounds = 200_000_000, 3
	dir, err := os.MkdirTemp("", "fieldnotes-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := setting{binary, dir}
	line := "compiling internal/storage/replication/checkpoint.go with 14 imports: done\n"
	err = s.write(map[string]string{"log": strings.Repeat(line, size/len(line)), ".bashrc": "PS1='ready> '\n"})
	var ours, theirs figures
	for round := 0; round < rounds && err == nil; round++ {
		err = errors.Join(ours.print(dir, size, s.fieldnotes("run")),
			theirs.print(dir, size, []string{"script", "-q", "/dev/null"}))
	}
	if err != nil {
		return err
	}
	fmt.Println("| Task | A watched shell | `script` | Ratio |\n|---|---:|---:|---:|")
	fmt.Printf("| print 200 MB | %s | %s | %.2f |\n", readable(ours.median()), readable(theirs.median()),
		ours.median().Seconds()/theirs.median().Seconds())
	return nil
}

// print opens a terminal with a shell in it, and times `cat log` from Enter to the shell's end.
func (f *figures) print(home string, size int64, command []string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash", "TERM=xterm"}
	terminal, err := pty.Start(cmd)
	if err != nil {
		return err
	}
	defer terminal.Close()
	for shown, buf := []byte{}, make([]byte, 4096); !bytes.Contains(shown, []byte("ready> ")); {
		n, err := terminal.Read(buf)
		if shown = append(shown, buf[:n]...); err != nil {
			return fmt.Errorf("%q showed no prompt: %s", command, shown)
		}
	}
	start := time.Now()
	_, err = terminal.WriteString("cat log; exit\r")
	printed, _ := io.Copy(io.Discard, terminal) // a terminal ends with an error
	f.times = append(f.times, time.Since(start))
	if err = errors.Join(err, cmd.Wait()); err == nil && printed < size {
		err = fmt.Errorf("%q printed only %d bytes", command, printed)
	}
	return err
}
