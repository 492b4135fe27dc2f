package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// strays starts a child, one that ignores signals and one in a session of its own, and prints their ids.
const strays = `sleep 60 & a=$!; (trap '' INT TERM HUP; sleep 60) & b=$!; setsid sleep 60 & echo $a $b $!`

func expectEnded(t *testing.T, line string) {
	t.Helper()
	ids := strings.Fields(line)
	if len(ids) != 3 {
		t.Fatalf("the check printed %q", line)
	}
	for _, id := range ids {
		if stat, err := os.ReadFile("/proc/" + id + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
			t.Errorf("still running: %s", stat)
			pid, _ := strconv.Atoi(id)
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func TestInterruptedCheckRecordsNothingAndLeavesNoChild(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t)
			// A check that answers the signal with success must not pass either.
			u.draw(fmt.Sprintf(`{"id":"a","label":"A","check":%q}`, "trap 'exit 0' INT TERM; "+strays+"; wait"))
			cmd := u.command("canvas", "check", "a")
			stdout, err := cmd.StdoutPipe()
			u.must(err)
			u.must(cmd.Start())
			line, err := bufio.NewReader(stdout).ReadString('\n')
			u.must(err)
			u.must(cmd.Process.Signal(signal))
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) {
				t.Errorf("it ended with %v", cmd.ProcessState)
			}
			expectEnded(t, line)
			if view := result[planView](u, "", "canvas"); view.Revision != 1 || view.Boxes[0] != (planBox{ID: "a", Status: "todo"}) {
				t.Errorf("the plan became %+v", view)
			}
		})
	}
}

func TestFinishedCheckLeavesNoChild(t *testing.T) {
	u := newUser(t)
	u.draw(fmt.Sprintf(`{"id":"a","label":"A","check":%q}`, strays))
	out := u.run("", "canvas", "check", "a")
	expectEnded(t, out.stdout)
	if got := result[planView](u, "", "canvas").Boxes[0].Status; got != "done" || out.code != 0 {
		t.Errorf("%s after %v", got, out)
	}
}

func TestCheckOutlivesItsReader(t *testing.T) {
	u := newUser(t)
	u.draw(`{"id":"a","label":"A","check":"seq 100000"}`)
	cmd := u.command("canvas", "check", "a")
	stdout, err := cmd.StdoutPipe()
	u.must(err)
	u.must(cmd.Start())
	u.must(stdout.Close())
	u.must(cmd.Wait())
	if got := result[planView](u, "", "canvas").Boxes[0].Status; got != "done" {
		t.Errorf("the box is %s", got)
	}
}
