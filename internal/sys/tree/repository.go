package tree

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/gitignore"
)

// gitFacts are the two things about ignoring that only the git program knows.
type gitFacts struct {
	// stamp is that of git's index when they were learnt.
	stamp        uint64
	excludesFile string
	// tracked are the files that git tracks although a rule ignores them, sorted.
	tracked []string
}

// learnFromGit runs git only if its index has changed. Without an answer, what was known stands.
func learnFromGit(ctx context.Context, root string, known gitFacts) gitFacts {
	top := git.WorkTree(root)
	if top == "" {
		return gitFacts{}
	}
	index, _ := Stat(filepath.Join(gitdir.Own(top), "index")) // a new repository has none
	if known.stamp == index.Stamp|1 {
		return known
	}
	usual := gitignore.UsualExcludesFile()
	tracked, err := git.TrackedButIgnored(ctx, root)
	if err != nil {
		known.excludesFile = cmp.Or(known.excludesFile, usual)
		return known
	}
	return gitFacts{index.Stamp | 1, cmp.Or(git.ExcludesFile(ctx, root), usual), tracked}
}

// tracks reports whether path is among tracked or, if it ends in a slash, holds one of them.
func (g gitFacts) tracks(path string) bool {
	at, found := slices.BinarySearch(g.tracked, path)
	return found || strings.HasSuffix(path, "/") && at < len(g.tracked) && strings.HasPrefix(g.tracked[at], path)
}
