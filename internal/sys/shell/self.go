package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"fieldnotes/internal/sys/safefile"
)

// Self returns this program's absolute path. If PATH leads to it, that is the path returned: it
// outlives an upgrade that moves the file behind it.
func Self() (path string, onPath bool, err error) {
	program, err := os.Executable()
	if err != nil {
		return "", false, fmt.Errorf("cannot tell where this program is: %w; run it by its full path", err)
	}
	if found, _ := exec.LookPath("fieldnotes"); filepath.IsAbs(found) && safefile.Real(found) == safefile.Real(program) {
		return found, true, nil
	}
	return program, false, nil
}
