package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestRunGivesACommandTheTerminal(t *testing.T) {
	u := shellUser(t, "bash")
	s := u.shell("bash")
	modes := s.enter("stty -g")
	const streams = `fieldnotes run -- sh -c 'for n in 0 1 2; do [ -t $n ] && printf "<$n>"; done; stty size'`
	s.enter(streams, "<0><1><2>30 200\r\n")
	s.enter("fieldnotes run -- ls /proc/self/fd 3</dev/null", s.enter("ls /proc/self/fd 3</dev/null"))
	s.enter(streams+" | cat", "<0>30 200")
	s.enter("fieldnotes run -- ./upload", quotaFault+"\r\n", noteShown, "[3]> ")
	s.enter("fieldnotes run -- seq 50000", "\n49999\r\n50000\r\n")
	s.enter("fieldnotes run -- ./absent", "command not found", "[127]> ")
	s.enter("fieldnotes run -- ./store", "cannot run", "[126]> ")
	s.enter("fieldnotes run -- sh -c 'kill -9 $$'", "[137]> ")
	const job = "fieldnotes run -- sh -c '(until [ -e go ]; do sleep 0.02; done; rm go; echo late$?) &'"
	for _, streams := range []string{"", " </dev/null"} {
		s.enter(job+streams, "[0]> ")
		u.put("go", "")
		s.await("late0")
	}

	u.put("ask", "#!/bin/sh\nprintf 'name? '; read name; echo \"error: no such user $name\"; exit 1\n")
	s.press("fieldnotes run -- ./ask\r")
	s.await("name? ")
	s.press("\x1a")
	s.await("[148]> ")
	s.enter("stty -g", modes)
	s.press("fg\r")
	s.await("./ask")
	s.press("typed-lynx\r")
	s.await("no such user typed-lynx")
	s.await("[1]> ")
	u.keptNowhere("lynx")

	s.press("fieldnotes run -- sh -c 'echo on$?; until [ -e end ]; do sleep 0.02; done; echo off$?'\r")
	s.await("on0")
	s.press("\x1a")
	s.await("[148]> ")
	s.enter("bg; touch end; wait", "off0")
	s.enter("stty -g", modes)
}

func TestRunLeavesKeysTypedAheadToTheShell(t *testing.T) {
	u := shellUser(t, "bash")
	s := u.shell("bash")
	s.press("fieldnotes run -- sh -c 'echo on$?; read line; until [ -e end ]; do sleep 0.02; done'\r")
	s.await("on0")
	s.press("for the command\recho whole$?\recho half")
	s.await("echo half")
	u.put("end", "")
	if allowed, _ := os.ReadFile("/proc/sys/dev/tty/legacy_tiocsti"); string(allowed) == "0\n" && os.Geteuid() != 0 {
		s.await("type it again")
		return
	}
	s.await("whole0")
	s.await("echo half")
	s.enter("$?", "half0")
}

func TestCtrlCStopsAScriptThatUsesRun(t *testing.T) {
	const handles = `sh -c 'trap "exit 1" INT; echo ready; while :; do sleep 0.02; done'`
	for name, trial := range map[string]struct {
		command string
		goesOn  bool
	}{
		"on a terminal":         {`sh -c 'echo ready; exec sleep 100'`, false},
		"on pipes":              {`sh -c 'echo ready; exec sleep 100' </dev/null`, false},
		"handled on a terminal": {handles, true},
		"handled on pipes":      {handles + " </dev/null", true},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			s := u.open("bash", "-c", "fieldnotes run -- "+trial.command+"; exit 42")
			s.await("ready")
			s.press("\x03")
			if code := s.exitCode(); (code == 42) != trial.goesOn {
				t.Errorf("the script ended with %v", s.cmd.ProcessState)
			}
		})
	}
}

func TestRunReportsOutputThatItCouldNotWrite(t *testing.T) {
	u := newUser(t)
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	u.must(err)
	defer full.Close()
	u.prepare = func(cmd *exec.Cmd) { cmd.Stdout = full }
	for _, size := range []string{"6", "5000000"} {
		var stderr strings.Builder
		cmd := u.command("run", "--", "head", "-c", size, "/dev/zero")
		cmd.Stderr = &stderr
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%s bytes: %v, %q", size, cmd.ProcessState, &stderr)
		}
	}
}
