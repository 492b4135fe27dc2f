package shell

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func newCommand(command string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + command + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}

// signalAll ends the process and those below it: Windows has no gentler signal to pass on.
func signalAll(leader *os.Process, _ syscall.Signal) {
	// Once the process has been waited for, its id may be another's.
	_ = leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(leader.Pid)).Run()
	})
}
