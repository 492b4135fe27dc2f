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
	"strconv"
	"strings"
	"time"

	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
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
	r.Top, r.Prefix, _ = strings.Cut(out, "\n")
	isNone := err != nil && strings.Contains(err.Error(), "not a git repository")
	// Git before 2.38 obeys a bare repository that it finds on the way up, and that may name any work tree.
	isElsewhere := err == nil && !sameFolder(r.Top, gitdir.Top(safefile.Real(dir)))
	if isNone || isElsewhere {
		return nil, fmt.Errorf("%s is %w", dir, ErrNoRepository)
	}
	return r, err
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a) // what is not there is like nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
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
	// magicPaths says that the paths are pathspecs, and not plain names.
	magicPaths bool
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
	options, err := r.options(req)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "git", append(options, req.args...)...)
	cmd.Env = environment()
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

// options gives the settings with -c, since git before 2.31 takes none from the environment.
func (r *Repo) options(req request) ([]string, error) {
	if err := safefile.Guard(r.Dir); err != nil {
		return nil, err
	}
	options := []string{"--no-optional-locks", "--no-pager", "-C", r.Dir}
	if !req.magicPaths {
		options = append(options, "--literal-pathspecs")
	}
	// A clone can hold a bare repository as plain files, with settings of its own.
	always := [][2]string{{"core.fsmonitor", ""}, {"core.quotePath", "false"}, {"safe.bareRepository", "explicit"}}
	for _, setting := range slices.Concat(req.settings, always, safeDirectories()) {
		if strings.Contains(setting[0], "=") {
			return nil, fmt.Errorf("git's setting %q in %s cannot be switched off; give it a name without \"=\"",
				setting[0], r.Dir)
		}
		options = append(options, "-c", setting[0]+"="+setting[1])
	}
	return options, nil
}

// safeDirectories are the repositories of other owners that the environment allows, as it does in many containers.
func safeDirectories() (settings [][2]string) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset is none
	for i := range min(count, len(os.Environ())) {
		if key := os.Getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)); strings.EqualFold(key, "safe.directory") {
			settings = append(settings, [2]string{key, os.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
		}
	}
	return settings
}

// environment drops git's own variables: inside a hook they point at another repository.
func environment() []string {
	kept := []string{"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_EXEC_PATH", "GIT_CEILING_DIRECTORIES"}
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(kept, name)
	})
	return append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
}
