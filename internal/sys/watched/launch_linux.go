package watched

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

func launchOf(pid int) (l launch, err error) {
	dir := fmt.Sprintf("/proc/%d/", pid)
	stat, err := os.ReadFile(dir + "stat")
	if err != nil {
		return l, err
	}
	// The process's name comes first, in brackets, and may hold anything.
	var state string
	_, _ = fmt.Sscan(string(stat)[strings.LastIndexByte(string(stat), ')')+1:], &state, &l.parent)
	program, noProgram := os.Readlink(dir + "exe")
	args, noArgs := os.ReadFile(dir + "cmdline")
	env, noEnv := os.ReadFile(dir + "environ")
	l.program, l.args, l.env = program, zeroEnded(args), zeroEnded(env)
	return l, cmp.Or(noProgram, noArgs, noEnv)
}
