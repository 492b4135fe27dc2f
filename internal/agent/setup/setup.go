// Package setup merges our server and hooks into an agent's settings, and takes them out again.
package setup

import (
	"bytes"
	_ "embed" // the skill
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"fieldnotes/internal/sys/safefile"
)

//go:embed SKILL.md
var skill string

// ownMark tells our skill or plugin from one that the user has written or adopted.
const ownMark = "Installed by fieldnotes setup"

// Request says what to do for which agent.
type Request struct {
	Agent  string
	Events []Event
	// Program and Flags are how the agent is to start us.
	Program string
	Flags   []string

	User, Print, Remove bool
}

// The things that can happen to a file.
const (
	Created   = "created"
	Updated   = "updated"
	Removed   = "removed"
	Unchanged = "unchanged"
)

// File is one file that setup looks after.
type File struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	// Content is given under Print: only our part, since the rest may hold the user's secrets.
	Content string `json:"content,omitempty"`

	// before and after are nil where there is no file.
	before, after []byte
	backup        backup
}

// Result says what was done, or under Print what would be.
type Result struct {
	Agent string `json:"agent"`
	Files []File `json:"files"`
	// Next is what the user must still do.
	Next []string `json:"next"`
}

// Run works out every file before it writes one, so that a refusal changes nothing.
func Run(request Request, layoutIn func(Place) Layout) (Result, error) {
	base, err := os.Getwd()
	if request.User {
		base, err = os.UserHomeDir()
	}
	if err != nil {
		const next = "check HOME and the working folder"
		return Result{}, fmt.Errorf("cannot find the folder for the settings: %w; %s", err, next)
	}
	result, err := layoutIn(Place{base, request.User}).plan(request)
	if err != nil || request.Print {
		return result, err
	}
	for _, file := range result.Files {
		if err := file.write(base); err != nil {
			return Result{}, fmt.Errorf("%w; then run the same command again", err)
		}
	}
	return result, nil
}

func (l Layout) plan(request Request) (Result, error) {
	result := Result{Agent: request.Agent, Next: []string{}}
	var installed []string
	files := l.files(request)
	for i := range files {
		if err := files[i].load(); err != nil {
			return Result{}, err
		}
		installed = append(installed, files[i].tree.ourHooks()...)
	}
	for _, s := range files {
		file, err := s.removal()
		if !request.Remove {
			s.ownServer = s.serverCameWith(installed, request.Agent, l.runner())
			file, err = s.installation(len(installed) == 0)
			result.Next = append(result.Next, s.remarks()...)
		}
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w; nothing was changed. Edit it by hand: `fieldnotes setup %s --print` in an empty folder shows our entries", s.path, err, request.Agent)
		}
		result.Files = append(result.Files, file)
	}
	for _, own := range l.ownFiles(request) {
		file, err := own.planned(request.Remove)
		if err != nil {
			return Result{}, err
		}
		result.Files = append(result.Files, file)
	}
	for i := range result.Files {
		file := &result.Files[i]
		file.Action = file.action()
		if !request.Print || request.Remove {
			file.Content = ""
		}
	}
	if !request.Remove {
		result.Next = append(result.Next, l.Next...)
	}
	return result, nil
}

// ownFiles returns the files that hold nothing but what we install.
func (l Layout) ownFiles(request Request) (files []File) {
	if l.Plugin != "" {
		files = append(files, File{Path: l.Plugin, Content: l.plugin(request)})
	}
	return append(files, File{Path: filepath.Join(l.Skills, "skills", "fieldnotes", "SKILL.md"), Content: skill})
}

// planned replaces or removes one of our own files, unless the user has made it theirs.
func (f File) planned(remove bool) (_ File, err error) {
	f.before, err = readIfThere(f.Path)
	switch {
	case f.before != nil && !strings.Contains(string(f.before), ownMark):
		f.after = f.before
	case !remove:
		f.after = []byte(f.Content)
	}
	return f, err
}

func readIfThere(path string) ([]byte, error) {
	data, err := safefile.ReadIfThere(path)
	if target, notLink := os.Readlink(path); data == nil && err == nil && notLink == nil {
		return nil, fmt.Errorf("%s is a link to %s, which is not there; mend or remove the link", path, target)
	}
	return data, err
}

func (f File) action() string {
	switch {
	case f.before == nil && f.after != nil:
		return Created
	case f.before != nil && f.after == nil:
		return Removed
	case bytes.Equal(f.before, f.after):
		return Unchanged
	}
	return Updated
}

func (f File) write(base string) error {
	f.backup.update()
	switch f.Action {
	case Created:
		return safefile.Create(f.Path, f.after)
	case Updated:
		return safefile.Replace(f.Path, f.after)
	case Removed:
		if err := safefile.Remove(f.Path); err != nil {
			return err
		}
		removeEmpty(filepath.Dir(f.Path), base)
	}
	return nil
}

// removeEmpty removes dir and the folders above it, up to base, while they are empty.
func removeEmpty(dir, base string) {
	for ; dir != base && safefile.Within(base, dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			return
		}
	}
}
