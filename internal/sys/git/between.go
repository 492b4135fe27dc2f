package git

import (
	"context"
	"slices"
	"strings"
)

// ChangedBetween lists the files below the Repo's Dir that differ between two commits.
func (r *Repo) ChangedBetween(ctx context.Context, from, to string) ([]string, error) {
	listed, err := r.text(ctx, "diff-tree", "-r", "-z", "--name-only", "--relative", "--end-of-options", from, to)
	return slices.Collect(strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 })), err
}
