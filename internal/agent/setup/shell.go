package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"fieldnotes/internal/text/plain"
)

// Our lines in a start-up file lie between these two. The second says if the file is ours too.
const (
	blockStart  = "# >>> fieldnotes: the watched shell. `fieldnotes setup shell --remove` takes this out."
	blockEnd    = "# <<< fieldnotes"
	createdMark = ", which also made this file"
)

// Shell adds to the start-up files of bash and zsh the lines that make a terminal's shell a watched
// one, or takes them out. It changes the files that exist, and creates that of the user's own shell.
// The request's Program and Flags print what a starting shell is to run.
func Shell(request Request) (Result, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Result{}, fmt.Errorf("cannot find your start-up files: %w; check HOME", err)
	}
	result := Result{Agent: "shell", Files: []File{}, Next: []string{}}
	for _, sh := range []struct{ name, path string }{
		{"bash", filepath.Join(home, ".bashrc")},
		{"zsh", filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), home), ".zshrc")},
	} {
		file, err := planStartup(sh.name, sh.path, request)
		if err != nil {
			return Result{}, err
		}
		if own := filepath.Base(cmp.Or(os.Getenv("SHELL"), "bash")) == sh.name; own || file.before != nil {
			result.Files = append(result.Files, file)
		}
	}
	if len(result.Files) == 0 && !request.Remove {
		return Result{}, errors.New("only bash and zsh can be watched, and SHELL names neither; " +
			"try `SHELL=bash fieldnotes setup shell`")
	}
	for _, file := range result.Files {
		if request.Print {
			break
		}
		if err := file.write(filepath.Dir(file.Path)); err != nil {
			return Result{}, fmt.Errorf("%w; then run the same command again", err)
		}
	}
	return result, nil
}

// planStartup puts our lines first, so that only the watched shell runs the user's own. Lines that
// the user has moved stay where they are.
func planStartup(name, path string, request Request) (File, error) {
	before, err := readIfThere(path)
	if err != nil {
		return File{}, err
	}
	above, rest, installed := strings.Cut(string(before), blockStart)
	_, rest, ended := strings.Cut(rest, "\n"+blockEnd)
	remark, below, _ := strings.Cut(rest, "\n")
	switch {
	case installed && !ended:
		return File{}, fmt.Errorf("%s has lost the line %q, so nothing was changed; delete our other lines by hand",
			path, blockEnd)
	case before == nil:
		remark = createdMark
	case !installed:
		above, below = "", above
	}
	file := File{Path: path, before: before}
	if !request.Remove {
		startup := plain.ShellLine(append([]string{request.Program}, request.Flags...)...)
		block := fmt.Sprintf("%s\nif [[ $- == *i* && -x %s ]]; then eval \"$(%s %s $$)\"; fi\n%s%s\n",
			blockStart, plain.ShellWord(request.Program), startup, name, blockEnd, remark)
		if file.after = []byte(above + block + below); request.Print {
			file.Content = block
		}
	} else if above+below != "" || remark != createdMark {
		file.after = append([]byte{}, above+below...)
	}
	file.Action = file.action()
	return file, nil
}
