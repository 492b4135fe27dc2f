package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"mvdan.cc/sh/v3/shell"

	"fieldnotes/internal/sys/safefile"
)

// editorSession is a text in the user's editor. What they typed outlives any failure.
type editorSession struct {
	path  string
	typed bool
}

func (e *editorSession) edit(text []byte) ([]byte, error) {
	command, err := editorCommand()
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "fieldnotes-*.md")
	if err != nil {
		return nil, fmt.Errorf("cannot make a file for the editor: %w; check TMPDIR", err)
	}
	e.path = file.Name()
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	editor := exec.Command(command[0], append(command[1:], e.path)...)
	editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr
	if !isTerminal(os.Stdout) {
		editor.Stdout = os.Stderr // stdout is for our result
	}
	// These keys are the editor's to answer, and the terminal signals us as well.
	keys := make(chan os.Signal, 1)
	signal.Notify(keys, os.Interrupt, syscall.SIGQUIT)
	failure := editor.Run()
	signal.Stop(keys)
	edited, err := safefile.Read(e.path)
	e.typed = !bytes.Equal(edited, text)
	if failure != nil {
		return nil, fmt.Errorf("the editor %s failed (%w), so nothing was written; check $VISUAL and $EDITOR", command[0], failure)
	}
	return edited, err
}

// end removes the editor's file, unless err means that it holds the only copy of the user's work.
func (e *editorSession) end(err error) error {
	if err != nil && e.typed {
		return fmt.Errorf("%w; your text is kept in %s", err, e.path)
	}
	if e.path != "" {
		_ = os.Remove(e.path) // only litter if it stays
	}
	return err
}

func editorCommand() ([]string, error) {
	setting := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	switch _, notAProgram := exec.LookPath(setting); {
	case notAProgram == nil:
		return []string{setting}, nil
	case setting == "" && !isTerminal(os.Stdin):
		return nil, errors.New("there is no terminal and $EDITOR is not set; change a note from a script with `fieldnotes set`")
	case setting == "" && runtime.GOOS == "windows":
		return []string{"notepad"}, nil
	case setting == "":
		return []string{"vi"}, nil
	}
	command, err := shell.Fields(setting, nil)
	if err != nil || len(command) == 0 {
		return nil, fmt.Errorf("the editor setting %q is not a command; check $VISUAL and $EDITOR", setting)
	}
	return command, nil
}
