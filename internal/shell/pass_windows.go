package shell

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

func passedSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// cameFromKeyboard is always true: a console tells every process that is attached to it.
func cameFromKeyboard(os.Signal) bool { return true }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
