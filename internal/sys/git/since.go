package git

import (
	"context"
	"slices"
	"strings"
)

// ChangedSince lists the files below the Repo's Dir that may differ from a commit, and apart from them those
// that git neither tracks nor ignores.
func (r *Repo) ChangedSince(ctx context.Context, commit string) (tracked, untracked []string, err error) {
	names := func(args ...string) ([]string, error) {
		out, err := r.readWorktree(ctx, nil, args...)
		return slices.DeleteFunc(strings.Split(string(out), "\x00"), func(name string) bool { return name == "" }), err
	}
	tracked, err = names("diff-index", "--name-only", "-z", "--relative", "--ignore-submodules=all", commit)
	if err != nil {
		return nil, nil, err
	}
	untracked, err = names("ls-files", "-z", "--others", "--exclude-standard")
	// A name that ends in a slash is another repository.
	return tracked, slices.DeleteFunc(untracked, func(name string) bool { return strings.HasSuffix(name, "/") }), err
}

// DiffSince returns how tracked files differ from a commit, with paths below the Repo's Dir.
func (r *Repo) DiffSince(ctx context.Context, commit string, paths ...string) ([]byte, error) {
	return r.readWorktree(ctx, paths,
		"diff-index", "--patch", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all", commit)
}
