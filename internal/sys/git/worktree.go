package git

import (
	"context"
	"slices"
	"strings"

	"fieldnotes/internal/sys/gitdir"
)

// WorkTree returns the top of the git work tree that holds dir, or "". It runs no program.
func WorkTree(dir string) string { return gitdir.Top(dir) }

// Tracked returns the files at or below a name in dir that git tracks. The name's case does not count, as on some
// file systems.
func Tracked(ctx context.Context, dir string, names ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, name := range names {
		args = append(args, ":(literal,icase)"+name)
	}
	listed, err := (&Repo{Dir: dir}).run(ctx, request{args: args, magicPaths: true})
	return strings.FieldsFunc(string(listed), func(r rune) bool { return r == 0 }), err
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
