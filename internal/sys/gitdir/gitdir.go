// Package gitdir finds a repository's folders from the files that git leaves. It runs no program.
package gitdir

import (
	"os"
	"path/filepath"
	"strings"
)

// Top returns the top of the work tree that holds dir, or "".
func Top(dir string) string {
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

// Own is .git, or where it points in a linked work tree or a submodule.
func Own(top string) string { return follow(top, ".git", "gitdir:", filepath.Join(top, ".git")) }

// Common holds what linked work trees share.
func Common(top string) string {
	own := Own(top)
	return follow(own, "commondir", "", own)
}

// Linked returns the tops of the work trees that `git worktree add` has made for the repository of top.
func Linked(top string) (tops []string) {
	list := filepath.Join(Common(top), "worktrees")
	entries, _ := os.ReadDir(list) // most repositories have none
	for _, entry := range entries {
		if link := follow(filepath.Join(list, entry.Name()), "gitdir", "", ""); link != "" {
			tops = append(tops, filepath.Dir(link))
		}
	}
	return tops
}

// MainCheckout returns the top of the checkout to which a linked work tree belongs, or "". Anyone can write a .git
// file, so the repository must name the work tree in return.
func MainCheckout(top string) string {
	own := Own(top)
	if own == filepath.Join(top, ".git") {
		return ""
	}
	common := resolved(Common(top))
	isLinked := filepath.Base(common) == ".git" && filepath.Dir(resolved(own)) == filepath.Join(common, "worktrees")
	if !isLinked || resolved(filepath.Dir(follow(own, "gitdir", "", own))) != resolved(top) {
		return ""
	}
	return filepath.Dir(common)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// follow returns the path that a file in dir names after prefix, or fallback if there is no such file.
func follow(dir, name, prefix, fallback string) string {
	const longest = 1 << 16
	path := filepath.Join(dir, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return fallback
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}
