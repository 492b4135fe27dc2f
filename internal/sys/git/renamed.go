package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
)

// RenamedTo returns where a missing file is now, if git shows it renamed in the index or in commits, and otherwise "".
func RenamedTo(ctx context.Context, path string) string {
	const mostRenames = 10
	top := WorkTree(filepath.Dir(path))
	name, isBelow := safefile.Below(top, path)
	if top == "" || !isBelow {
		return ""
	}
	r := &Repo{Dir: top, Top: top}
	for range mostRenames {
		name = r.nextName(ctx, name)
		if name == "" {
			break
		}
		if safefile.Exists(r.path(name)) {
			return r.path(name)
		}
	}
	return ""
}

func (r *Repo) nextName(ctx context.Context, name string) string {
	renamedIn := func(command string, args ...string) string {
		out, _ := r.text(ctx, slices.Concat([]string{command, "-M", "-z", "--name-status", "--diff-filter=R"}, args)...) // then it shows none
		for entry := range slices.Chunk(strings.Split(out, "\x00"), 3) {
			if len(entry) == 3 && entry[1] == name {
				return entry[2]
			}
		}
		return ""
	}
	if staged := renamedIn("diff-index", "--cached", "HEAD"); staged != "" {
		return staged
	}
	last, err := r.text(ctx, "rev-list", "-1", "HEAD", "--", name)
	if err != nil || last == "" {
		return ""
	}
	return renamedIn("diff-tree", "-r", "--no-commit-id", last)
}
