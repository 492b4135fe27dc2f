// Package schedule has the system's scheduler, or git, run `fieldnotes doctor --changes`.
package schedule

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Request says what to schedule, and how.
type Request struct {
	// With names a scheduler. Without it, Install picks the system's, and Remove and Status ask all.
	With  string
	Every string
	// Print only shows what would be written or removed.
	Print bool
	// Config and CoreRoot are the flags that the scheduled run must repeat.
	Config, CoreRoot string
}

// File is a file, or a part of one, that holds the schedule.
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Entry is this store's schedule with one scheduler.
type Entry struct {
	With      string `json:"with"`
	Installed bool   `json:"installed"`
	Files     []File `json:"files"`
	// Note is what the user should still know or do.
	Note string `json:"note,omitempty"`
}

// Result is the schedules that an operation wrote, removed or found.
type Result struct {
	// Installed says whether any of them is in place now.
	Installed bool    `json:"installed"`
	Schedules []Entry `json:"schedules"`
}

// scheduler is one way to run a job.
type scheduler interface {
	// plan returns what install writes.
	plan() ([]File, error)
	install([]File) error
	// find returns what is in place.
	find() ([]File, error)
	remove([]File) error
	// note is for a schedule that is in place.
	note() string
}

// job is the command to run for one store.
type job struct {
	ctx context.Context
	ws  *workspace.Workspace
	// name tells this store's schedule from others.
	name  string
	words []string
	env   [][2]string
	every calendar
}

var schedulers = []string{"systemd", "cron", "launchd", "git"}

func (j job) with(name string) scheduler {
	return map[string]scheduler{"systemd": systemd{j}, "cron": cron{j}, "launchd": launchd{j}, "git": hooks{j}}[name]
}

func newJob(ctx context.Context, ws *workspace.Workspace, request *Request) (j job, err error) {
	if request.With != "" {
		if request.With, err = note.OneOf("--with", request.With, schedulers); err != nil {
			return j, err
		}
	}
	j = job{ctx: ctx, ws: ws, name: fmt.Sprintf("fieldnotes-%.4x", sha256.Sum256([]byte(safefile.Real(ws.Dir))))}
	if j.every, err = parseInterval(cmp.Or(request.Every, "1h")); err != nil {
		return j, err
	}
	program, _, err := shell.Self()
	if err != nil {
		return j, err
	}
	j.words = []string{program, "--store", ws.Dir}
	for _, flag := range [][2]string{{"--config", cmp.Or(request.Config, os.Getenv("FIELDNOTES_CONFIG"))}, {"--core-root", request.CoreRoot}} {
		if flag[1] != "" {
			j.words = append(j.words, flag[0], workspace.Expand(flag[1], ""))
		}
	}
	j.words = append(j.words, "doctor", "--changes")
	if request.With != "git" { // what a git hook prints may never be seen, and a fault is printed once
		j.words = append(j.words, "--triage")
	}
	all := slices.Clone(j.words)
	// A scheduler starts with next to no environment, and would find other settings and another index.
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "FIELDNOTES_INDEX"} {
		if value := workspace.Expand(os.Getenv(name), ""); value != "" {
			j.env, all = append(j.env, [2]string{name, value}), append(all, value)
		}
	}
	if path := pathWithGit(); path != "" && request.With != "git" {
		j.env, all = append(j.env, [2]string{"PATH", path}), append(all, path)
	}
	if at := slices.IndexFunc(all, func(word string) bool { return plain.Line(word) != word }); at >= 0 {
		return j, fmt.Errorf("the path %q has a control character, which a schedule cannot hold; rename it", all[at])
	}
	return j, nil
}

// pathWithGit returns a PATH that has the user's git, or "". A timer's own lacks a git from Nix,
// conda or Homebrew. Links are not followed, since an upgrade moves what they point at.
func pathWithGit() string {
	program, err := exec.LookPath("git")
	if err != nil {
		return ""
	}
	return strings.Join(slices.Compact([]string{filepath.Dir(program), "/usr/bin", "/bin"}), ":")
}

// shellLine is the job as a line for sh.
func (j job) shellLine() string {
	var line strings.Builder
	for _, pair := range j.env {
		line.WriteString(pair[0] + "=" + plain.ShellWord(pair[1]) + " ")
	}
	return line.String() + plain.ShellLine(j.words...)
}

func systemScheduler() (string, error) {
	switch _, err := os.Stat("/run/systemd/system"); {
	case runtime.GOOS == "windows":
		return "", fmt.Errorf("there is no timer for Windows; use --with git, or have Task Scheduler run `fieldnotes doctor --changes`")
	case runtime.GOOS == "darwin":
		return "launchd", nil
	case err == nil:
		return "systemd", nil
	}
	return "cron", nil
}

// Install puts the schedule in place, over an earlier one for the same store and scheduler.
func Install(ctx context.Context, ws *workspace.Workspace, request Request) (Result, error) {
	j, err := newJob(ctx, ws, &request)
	if err == nil {
		err = ws.Readable()
	}
	if err == nil && request.With == "" {
		request.With, err = systemScheduler()
	}
	if err != nil {
		return Result{}, err
	}
	with := j.with(request.With)
	files, err := with.plan()
	if err != nil || request.Print {
		return Result{Schedules: []Entry{{With: request.With, Files: files}}}, err
	}
	if !ws.Exists() {
		return Result{}, fmt.Errorf("there is no store in %s to check; record a note first, or run `fieldnotes init`", ws.Dir)
	}
	if err := with.install(files); err != nil {
		return Result{}, err
	}
	return Result{true, []Entry{{request.With, true, files, with.note()}}}, nil
}

// Status returns the schedules that are in place.
func Status(ctx context.Context, ws *workspace.Workspace, request Request) (Result, error) {
	request.Print = true
	return Remove(ctx, ws, request)
}

// Remove takes out what Install put in, and returns it.
func Remove(ctx context.Context, ws *workspace.Workspace, request Request) (Result, error) {
	j, err := newJob(ctx, ws, &request)
	if err != nil {
		return Result{}, err
	}
	result := Result{Schedules: []Entry{}}
	for _, name := range schedulers {
		if request.With != "" && request.With != name {
			continue
		}
		with := j.with(name)
		files, err := with.find()
		switch {
		case err != nil && request.With == "":
			ws.Warnf("%s could not be asked: %v", name, err)
		case err != nil:
			return Result{}, err
		case len(files) > 0 && request.Print:
			result.Installed, result.Schedules = true, append(result.Schedules, Entry{name, true, files, with.note()})
		case len(files) > 0:
			if err := with.remove(files); err != nil {
				return Result{}, err
			}
			result.Schedules = append(result.Schedules, Entry{With: name, Files: files})
		}
	}
	return result, nil
}
