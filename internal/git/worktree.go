package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
