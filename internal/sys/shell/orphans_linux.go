package shell

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of those that leave the command's process group, as
// timeout and daemons do, once their own parent has ended.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killOrphans ends this process's children outside its own session, which only Run makes. Ending
// one may bring its children here, so it goes on until there are none.
func killOrphans() {
	own, _ := unix.Getsid(0)
	for killed := true; killed; {
		killed = false
		lists, _ := filepath.Glob("/proc/self/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for field := range strings.FieldsSeq(string(children)) {
				pid, _ := strconv.Atoi(field)
				if session, err := unix.Getsid(pid); err == nil && session != own && unix.Kill(pid, unix.SIGKILL) == nil {
					_, _ = unix.Wait4(pid, nil, 0, nil)
					killed = true
				}
			}
		}
	}
}
