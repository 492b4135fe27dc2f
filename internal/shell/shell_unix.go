//go:build unix

package shell

import (
	"os"
	"os/exec"
	"syscall"
)

// newCommand prefers bash, in which agents write and try their commands. A session of its own
// makes the command one process group, and makes a prompt on the terminal fail rather than hang.
func newCommand(command string) *exec.Cmd {
	program, err := exec.LookPath("bash")
	if err != nil {
		program = "/bin/sh"
	}
	adoptOrphans()
	cmd := exec.Command(program, "-c", "--", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func signalAll(leader *os.Process, signal syscall.Signal) {
	_ = syscall.Kill(-leader.Pid, signal) // fails if they have all ended
}
