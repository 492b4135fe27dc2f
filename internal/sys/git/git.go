// Package git asks the git program about a tree. It changes nothing there, uses no network, and
// runs nothing that the repository's settings name.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const deadline = 2 * time.Minute

// ErrNoRepository reports a tree that git does not track, or a machine without git.
var ErrNoRepository = errors.New("not tracked by git")

// Repo is a folder that git tracks: a working tree, or a part of one.
type Repo struct {
	Dir string
	// Top is the working tree's root, and Prefix is Dir below it: empty, or ending in a slash.
	Top, Prefix string
}

// Installed reports whether there is a git program.
func Installed() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// Enclosing returns the repository in which dir lies, even if it tracks nothing there.
func Enclosing(ctx context.Context, dir string) (*Repo, error) {
	if !Installed() {
		return nil, fmt.Errorf("%s is %w: the git program is not installed", dir, ErrNoRepository)
	}
	r := &Repo{Dir: dir}
	out, err := r.text(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, fmt.Errorf("%s is %w", dir, ErrNoRepository)
	}
	r.Top, r.Prefix, _ = strings.Cut(out, "\n")
	return r, err
}

// Open returns the repository that tracks dir. One that merely lies around it, as a project does
// around its ignored dependencies, knows nothing of its version or its edits.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r, err := Enclosing(ctx, dir)
	if err != nil {
		return nil, err
	}
	if _, err := r.text(ctx, "cat-file", "-e", "HEAD:"+r.Prefix); err != nil {
		return nil, fmt.Errorf("%s is %w: no commit holds it", dir, ErrNoRepository)
	}
	return r, nil
}

// Commit returns the full name of the commit that ref names.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	commit, err := r.text(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%s has no commit, tag or branch %q; check the name, or run `git fetch --tags` there", r.Dir, ref)
	}
	return commit, nil
}

// Tag returns the tag nearest to a commit, or "".
func (r *Repo) Tag(ctx context.Context, commit string) string {
	tag, _ := r.text(ctx, "describe", "--tags", "--abbrev=0", commit)
	return tag
}

// IsAncestor reports whether the first commit is known to lead to the second.
func (r *Repo) IsAncestor(ctx context.Context, first, second string) bool {
	_, err := r.text(ctx, "merge-base", "--is-ancestor", "--end-of-options", first, second)
	return err == nil
}

// Hooks returns the folder from which git runs this repository's hooks.
func (r *Repo) Hooks(ctx context.Context) (string, error) {
	dir, err := (&Repo{Dir: r.Top}).text(ctx, "rev-parse", "--git-path", "hooks")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Top, dir)
	}
	return dir, err
}

func (r *Repo) text(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, request{args: args})
	return strings.TrimRight(string(out), "\r\n"), err
}

type request struct {
	args  []string
	input string
	// settings outrank the repository's.
	settings [][2]string
}

// failure is a run of git that did not succeed. Its code is -1 if git did not end by itself.
type failure struct {
	message string
	code    int
}

func (f failure) Error() string { return f.message }

func (r *Repo) run(ctx context.Context, req request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--no-pager", "--literal-pathspecs", "-C", r.Dir}, req.args...)...)
	cmd.Env = environment(append(req.settings, [2]string{"core.fsmonitor", ""}, [2]string{"core.quotePath", "false"}))
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(req.input), time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		message := fmt.Sprintf("git %s failed in %s: %s", req.args[0], r.Dir, cmp.Or(first, err.Error()))
		return out, failure{message, cmd.ProcessState.ExitCode()}
	}
	return out, nil
}

// environment drops git's own variables: inside a hook they point at another repository.
func environment(settings [][2]string) []string {
	kept := []string{"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_EXEC_PATH", "GIT_CEILING_DIRECTORIES"}
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(kept, name)
	})
	env = append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return env
}
