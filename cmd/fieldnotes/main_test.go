package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"fieldnotes/internal/dev/scratch"
)

// binary is the built program, which every test here runs as a user would.
var binary string

func TestMain(m *testing.M) {
	runtime.KeepAlive(main) // links the program in, so that a change to it voids cached results
	passOnNoIgnoredSignal()
	os.Exit(scratch.Run(func() int { return buildAndRun(m) }))
}

// passOnNoIgnoredSignal lets the programs under test hear a hang-up and Ctrl-C when the tests were started by
// nohup or in the background. A child inherits a signal that is ignored, but not one that is caught.
func passOnNoIgnoredSignal() {
	for _, s := range []os.Signal{syscall.SIGHUP, os.Interrupt} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

func buildAndRun(m *testing.M) int {
	dir := os.TempDir()
	_ = os.Chmod(dir, 0o755) // some tests run it as another user
	binary = filepath.Join(dir, "fieldnotes")
	args := []string{"build", "-trimpath", "-tags", "urfave_cli_no_docs", "-ldflags", "-s -w", "-o", binary} // as `make build` does
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, ".")...).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%s%v\n", out, err)
		return 1
	}
	return m.Run()
}

// environment is all that the program sees of the machine.
func environment(home string) []string {
	return []string{
		"HOME=" + home,
		"PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GORACE=atexit_sleep_ms=0",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// user is someone with an empty home folder and a store in it.
type user struct {
	*testing.T
	home, store string
	env         []string
	// prepare, if set, adjusts each command before it starts.
	prepare func(*exec.Cmd)
}

func newUser(t *testing.T) *user {
	t.Parallel()
	home := t.TempDir()
	u := &user{T: t, home: home, store: filepath.Join(home, "store"), env: environment(home)}
	u.must(os.Mkdir(u.store, 0o755))
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

type outcome struct {
	stdout, stderr string
	code           int
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, append([]string{"--store", u.store}, args...)...)
	cmd.Dir, cmd.Env = u.home, u.env
	if u.prepare != nil {
		u.prepare(cmd)
	}
	return cmd
}

// run is safe to call from several goroutines.
func (u *user) run(stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return outcome{"", err.Error(), -1}
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// script runs a shell script in the user's home folder.
func (u *user) script(script string) {
	u.Helper()
	shell := exec.Command("sh", "-c", script)
	shell.Env, shell.Dir = u.env, u.home
	if out, err := shell.CombinedOutput(); err != nil {
		u.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// result runs a command that must succeed, and decodes the one object that it prints.
func result[T any](u *user, stdin string, args ...string) (value T) {
	u.Helper()
	out := u.run(stdin, append([]string{"--json"}, args...)...)
	if out.code != 0 || !strings.HasPrefix(out.stdout, `{"ok":true`) {
		u.Fatalf("%q: exit %d\n%s%s", args, out.code, out.stdout, out.stderr)
	}
	u.must(json.Unmarshal([]byte(out.stdout), &value))
	return value
}

type hit struct {
	ID, Kind, Title, Snippet, Fix, Path string
	Line                                int
}

type answer struct {
	Total     int
	Confident bool
	Notes     []hit
	Problems  []struct{ Path, Message string }
}

func (a answer) ids() []string {
	ids := []string{}
	for _, h := range a.Notes {
		ids = append(ids, h.ID)
	}
	return ids
}

func (u *user) search(text string) answer {
	u.Helper()
	return result[answer](u, text, "search", "-")
}

// finds fails unless a search for text gives exactly these ids, in order.
func (u *user) finds(text string, ids ...string) {
	u.Helper()
	if got := u.search(text).ids(); !slices.Equal(got, ids) {
		u.Errorf("search %q found %q, want %q", text, got, ids)
	}
}

// write puts a file in the store and returns its path.
func (u *user) write(name, content string) string {
	u.Helper()
	path := filepath.Join(u.store, name)
	u.must(os.MkdirAll(filepath.Dir(path), 0o755))
	u.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (u *user) read(name string) string {
	u.Helper()
	data, err := os.ReadFile(filepath.Join(u.store, name))
	u.must(err)
	return string(data)
}

// contents returns every regular file below dir, by its path there.
func contents(dir string) (map[string]string, error) {
	files := map[string]string{}
	return files, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, dir)] = string(data)
		return err
	})
}
