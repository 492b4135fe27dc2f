package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fieldnotes/internal/sys/watched"
	"fieldnotes/internal/text/plain"
)

// Our lines in a start-up file lie between these two. The second says if the file is ours too.
const (
	blockStart  = "# >>> fieldnotes: the watched shell. `fieldnotes setup shell --remove` takes this out."
	blockEnd    = "# <<< fieldnotes"
	createdMark = ", which also made this file"
)

// The line that asks us what a starting shell is to run. It has places for the program and its command.
const (
	rcLine = `if [[ $- == *i* && -x %s ]]; then eval "$(%s $$)"; fi`
	// Other shells read ~/.profile too.
	profileLine = `case $-:${BASH_VERSION-} in *i*:?*) if [ -x %s ]; then eval "$(%s $$)"; fi ;; esac`
	fishLine    = `if status is-interactive; and test -x %s; eval (%s $fish_pid | string collect); end`
)

// startupFile is a file that a shell may read as it starts.
type startupFile struct {
	shell, path, line string
	// wanted says that our lines belong in it.
	wanted bool
}

// OwnShell returns the program that the user's terminals start.
func OwnShell() string { return cmp.Or(os.Getenv("SHELL"), "bash") }

// CanWatchOwnShell reports whether that program is of a kind that can be watched.
func CanWatchOwnShell() bool {
	return runtime.GOOS != "windows" && slices.Contains([]string{"bash", "zsh", "fish"}, filepath.Base(OwnShell()))
}

// startupFiles lists all that may hold our lines. These belong in the first of the user's files
// that a shell reads, login or not, so that none of them is run twice. Files are created only for
// the user's own shell, and for a fish that has been used.
func startupFiles() ([]startupFile, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find your start-up files: %w; check HOME", err)
	}
	own := filepath.Base(OwnShell())
	var files []startupFile
	add := func(shell, path, line string, wanted bool) {
		files = append(files, startupFile{shell, path, line, wanted})
	}

	bashrc := filepath.Join(home, ".bashrc")
	needsProfile := own == "bash" || exists(bashrc)
	add("bash", bashrc, rcLine, needsProfile)
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		path := filepath.Join(home, name)
		isRead := needsProfile && (exists(path) || own == "bash" && name == ".profile")
		add("bash", path, profileLine, isRead)
		needsProfile = needsProfile && !isRead
	}

	// ~/.zshenv is where ZDOTDIR is usually set. A zsh that inherits the variable does not read it.
	zdotdir := os.Getenv("ZDOTDIR")
	zshenv, zshrc := filepath.Join(home, ".zshenv"), filepath.Join(cmp.Or(zdotdir, home), ".zshrc")
	add("zsh", zshenv, rcLine, exists(zshenv) || own == "zsh" && zdotdir == "")
	add("zsh", zshrc, rcLine, exists(zshrc) || own == "zsh" && zdotdir != "")

	fish := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "fish")
	add("fish", filepath.Join(fish, "conf.d", "00-fieldnotes.fish"), fishLine, own == "fish" || exists(fish))
	return files, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Shell adds to the start-up files of bash, zsh and fish the lines that make a terminal's shell a
// watched one, or takes them out. The request's Program and Flags print what a starting shell is to run.
func Shell(request Request) (Result, error) {
	files, err := startupFiles()
	if err != nil {
		return Result{}, err
	}
	result := Result{Agent: "shell", Files: []File{}, Next: []string{}}
	for _, startup := range files {
		if !startup.wanted && !startup.hasOurLines() {
			continue
		}
		file, err := startup.plan(request)
		if err != nil {
			return Result{}, err
		}
		result.Files = append(result.Files, file)
	}
	if len(result.Files) == 0 && !request.Remove {
		return Result{}, errors.New("only bash, zsh and fish can be watched, and SHELL names none of them; " +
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

// ShellIsSetUp reports whether any start-up file has our lines.
func ShellIsSetUp() bool {
	files, _ := startupFiles() // without a home there are none
	return slices.ContainsFunc(files, startupFile.hasOurLines)
}

func (s startupFile) hasOurLines() bool {
	content, _ := readIfThere(s.path) // no shell reads it either
	return strings.Contains(string(content), blockStart)
}

// plan puts our lines first, so that only the watched shell runs the user's own. Lines that the
// user has moved stay where they are.
func (s startupFile) plan(request Request) (File, error) {
	before, err := readIfThere(s.path)
	if err != nil {
		return File{}, err
	}
	above, rest, installed := strings.Cut(string(before), blockStart)
	_, rest, ended := strings.Cut(rest, "\n"+blockEnd)
	remark, below, _ := strings.Cut(rest, "\n")
	switch {
	case installed && !ended:
		return File{}, fmt.Errorf("%s has lost the line %q, so nothing was changed; delete our other lines by hand",
			s.path, blockEnd)
	case before == nil:
		remark = createdMark
	case !installed:
		above, below = "", above
	}
	file := File{Path: s.path, before: before}
	if !request.Remove {
		block := blockStart + "\n" + s.ourLine(request) + "\n" + blockEnd + remark + "\n"
		file.after = []byte(above + block + below)
		if request.Print {
			file.Content = block
		}
	} else if above+below != "" || remark != createdMark {
		file.after = append([]byte{}, above+below...)
	}
	file.Action = file.action()
	return file, nil
}

func (s startupFile) ourLine(request Request) string {
	quote := plain.ShellLine
	if s.shell == "fish" {
		quote = watched.FishLine
	}
	command := slices.Concat([]string{request.Program}, request.Flags, []string{s.shell})
	return fmt.Sprintf(s.line, quote(request.Program), quote(command...))
}
