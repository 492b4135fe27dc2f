package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
)

// Merge makes in ours the changes from base to theirs, in a temporary folder. With conflicts, the
// result has git's markers with the two labels.
func Merge(ctx context.Context, ours, base, theirs []byte, ourLabel, theirLabel string) ([]byte, bool, error) {
	return merge(ctx, ours, base, theirs, "-L", ourLabel, "-L", "base", "-L", theirLabel)
}

// MergeFavouring is Merge, but where the changes conflict it keeps ours.
func MergeFavouring(ctx context.Context, ours, base, theirs []byte) ([]byte, error) {
	merged, _, err := merge(ctx, ours, base, theirs, "--ours")
	return merged, err
}

func merge(ctx context.Context, ours, base, theirs []byte, options ...string) ([]byte, bool, error) {
	if !Installed() {
		return nil, false, fmt.Errorf("without the git program a merge is an %w", errors.ErrUnsupported)
	}
	noRoom := func(err error) error {
		return fmt.Errorf("a merge needs room in %s: %w", os.TempDir(), fault.Cause(err))
	}
	dir, err := os.MkdirTemp("", "fieldnotes-merge-")
	if err != nil {
		return nil, false, noRoom(err)
	}
	defer os.RemoveAll(dir)
	for name, data := range map[string][]byte{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, false, noRoom(err)
		}
	}
	merged, err := (&Repo{Dir: dir}).run(ctx, request{
		args:     slices.Concat([]string{"merge-file", "-p"}, options, []string{"ours", "base", "theirs"}),
		settings: [][2]string{{"merge.conflictStyle", "merge"}},
	})
	// The exit code is the number of conflicts, and a higher one is a failure.
	const mostConflicts = 127
	failed, ok := errors.AsType[failure](err)
	if ok && failed.code > 0 && failed.code <= mostConflicts && len(merged) > 0 {
		return merged, true, nil
	}
	return merged, false, err
}

// Autostashed reports whether git has put the uncommitted edits aside, as it does for the length
// of `git pull --autostash`.
func (r *Repo) Autostashed() bool {
	dir := gitdir.Own(r.Top)
	return safefile.Exists(filepath.Join(dir, "MERGE_AUTOSTASH")) ||
		safefile.Exists(filepath.Join(dir, "rebase-merge", "autostash")) ||
		safefile.Exists(filepath.Join(dir, "rebase-apply", "autostash"))
}
