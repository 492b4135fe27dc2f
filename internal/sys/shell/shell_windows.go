package shell

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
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

func passedSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// cameFromKeyboard is always true: a console tells every process that is attached to it.
func cameFromKeyboard(os.Signal) bool { return true }

// EndByInterrupt does nothing: the console has told the script too.
func EndByInterrupt() {}

func readerGone(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
