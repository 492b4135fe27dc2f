package watched

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

// launchOf reads the number of arguments, the program's path and some zeros, the arguments, and
// the variables up to an empty one.
func launchOf(pid int) (l launch, err error) {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return l, err
	}
	l.parent = int(process.Eproc.Ppid)
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return l, errors.New("the system does not tell a program's arguments")
	}
	program, rest, _ := bytes.Cut(raw[4:], []byte{0})
	texts := zeroEnded(bytes.TrimLeft(rest, "\x00"))
	count := min(int(binary.NativeEndian.Uint32(raw)), len(texts))
	l.program, l.args, l.env = string(program), texts[:count], texts[count:]
	if end := slices.Index(l.env, ""); end >= 0 {
		l.env = l.env[:end]
	}
	return l, nil
}
