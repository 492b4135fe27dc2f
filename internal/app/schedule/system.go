package schedule

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
)

// run runs a scheduler's own program and returns what it printed.
func (j job) run(input string, words ...string) (string, error) {
	ctx, cancel := context.WithTimeout(j.ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(input), &stderr, append(os.Environ(), "LC_ALL=C")
	out, err := cmd.Output()
	if err != nil {
		return string(out), fmt.Errorf("`%s` failed: %s", plain.ShellLine(words...), cmp.Or(plain.Fold(stderr.String()), err.Error()))
	}
	return string(out), nil
}

func writeFiles(files []File) error {
	for _, file := range files {
		if err := safefile.Replace(file.Path, []byte(file.Content)); err != nil {
			return err
		}
	}
	return nil
}

// present returns those of the planned files that exist, as they are now.
func present(planned []File, err error) ([]File, error) {
	if err != nil {
		return nil, err
	}
	var found []File
	for _, file := range planned {
		data, err := safefile.ReadIfThere(file.Path)
		if err != nil {
			return nil, err
		}
		if data != nil {
			found = append(found, File{file.Path, string(data)})
		}
	}
	return found, nil
}

func removeFiles(files ...File) error {
	for _, file := range files {
		if err := safefile.Remove(file.Path); err != nil {
			return err
		}
	}
	return nil
}

func home() (string, error) {
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your home folder: %w; set HOME", err)
	}
	return dir, nil
}
