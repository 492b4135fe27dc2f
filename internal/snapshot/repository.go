package snapshot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/git"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/scan"
)

// gitDir is .git, or where it points in a linked work tree or a submodule.
func gitDir(top string) string { return follow(top, ".git", "gitdir:", filepath.Join(top, ".git")) }

// commonDir holds what linked work trees share.
func commonDir(top string) string {
	own := gitDir(top)
	return follow(own, "commondir", "", own)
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
	index, _ := scan.Stat(filepath.Join(gitDir(top), "index")) // a new repository has none
	if known.stamp == index.Stamp|1 {
		return known
	}
	home, _ := os.UserHomeDir()
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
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
