package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
)

// WorkTree returns the top of the git work tree that holds dir, or "". It runs no program.
func WorkTree(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Dir is .git, or where it points in a linked work tree or a submodule.
func Dir(top string) string { return follow(top, ".git", "gitdir:", filepath.Join(top, ".git")) }

// CommonDir holds what linked work trees share.
func CommonDir(top string) string {
	own := Dir(top)
	return follow(own, "commondir", "", own)
}

// MainCheckout returns the top of the checkout to which a linked work tree belongs, or "". Anyone can write a .git
// file, so the repository must name the work tree in return.
func MainCheckout(top string) string {
	own := Dir(top)
	common := safefile.Real(CommonDir(top))
	isLinked := filepath.Base(common) == ".git" &&
		filepath.Dir(safefile.Real(own)) == filepath.Join(common, "worktrees")
	if !isLinked || safefile.Real(filepath.Dir(follow(own, "gitdir", "", own))) != safefile.Real(top) {
		return ""
	}
	return filepath.Dir(common)
}

// follow returns the path that a file in dir names after prefix, or fallback if there is no such file.
func follow(dir, name, prefix, fallback string) string {
	data, err := safefile.Read(filepath.Join(dir, name))
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}

// TrackedButIgnored returns, sorted, the files below dir that git tracks although a rule ignores them.
func TrackedButIgnored(ctx context.Context, dir string) ([]string, error) {
	listed, err := (&Repo{Dir: dir}).text(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	return slices.Sorted(strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 })), err
}

// ExcludesFile returns the user's own ignore file, if git's settings name one.
func ExcludesFile(ctx context.Context, dir string) string {
	named, _ := (&Repo{Dir: dir}).text(ctx, "config", "--path", "core.excludesFile") // fails if it is not set
	return named
}
