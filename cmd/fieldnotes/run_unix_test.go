//go:build unix

package main

import (
	"bufio"
	"io"
	"strings"
	"syscall"
	"testing"
)

func TestRunPassesSignalsOn(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"TERM": syscall.SIGTERM, "USR1": syscall.SIGUSR1} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			cmd := u.command("run", "--", "sh", "-c", "trap 'echo cleaned up; exit 9' "+name+"; echo ready; while :; do sleep 0.05; done")
			pipe, err := cmd.StdoutPipe()
			u.must(err)
			u.must(cmd.Start())
			stdout := bufio.NewReader(pipe)
			_, err = stdout.ReadString('\n')
			u.must(err)
			u.must(cmd.Process.Signal(signal))
			rest, err := io.ReadAll(stdout)
			u.must(err)
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 9 || string(rest) != "cleaned up\n" {
				t.Errorf("it printed %q and ended with %v", rest, cmd.ProcessState)
			}
		})
	}
}

func TestRunKeepsEveryByteAndTheOrderOfStreams(t *testing.T) {
	u := newUser(t)
	input := strings.Repeat("\x00\xff\x1b[1m\r\n", 300_000)
	cmd := u.command("run", "--", "sh", "-c", "echo a; echo b >&2; cat; echo c >&2; printf d")
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "a\nb\n"+input+"c\nd" {
		t.Errorf("%d bytes, %.20q…; %v", len(out), out, err)
	}
}
