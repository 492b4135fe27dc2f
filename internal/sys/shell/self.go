package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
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

// Runnable returns our own advice with its commands as they can be run here: where PATH has no
// fieldnotes, they name this program by its full path.
func Runnable(advice string) string {
	if !strings.Contains(advice, "fieldnotes ") {
		return advice
	}
	program, _, err := Self()
	if _, notOnPath := exec.LookPath("fieldnotes"); notOnPath == nil || err != nil {
		return advice
	}
	word := plain.ShellWord(program) + " "
	return strings.NewReplacer("`fieldnotes ", "`"+word, ": fieldnotes canvas ", ": "+word+"canvas ").Replace(advice)
}
