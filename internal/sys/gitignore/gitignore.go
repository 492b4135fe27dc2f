// Package gitignore tells which files git ignores, from the ignore files alone.
package gitignore

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
)

// FileName is the name of a folder's own ignore file.
const FileName = ".gitignore"

// Rules is one .gitignore file, on top of those above it. They are read here, not by git, so
// that one walk does all the work and the answer is the same where git is not installed.
// A nil *Rules ignores nothing.
type Rules struct {
	outer *Rules
	// A path below the root is relative to this file's folder once cut is taken from its front
	// and above put there.
	cut, above string
	rules      []Rule
	// sum digests these rules and the outer ones.
	sum uint64
}

// Digest changes whenever the rules do.
func (r *Rules) Digest() uint64 {
	if r == nil {
		return 0
	}
	return r.sum
}

// Rule is a line of an ignore file.
type Rule struct {
	File, Text string
	// parts has one pattern for each folder of the path, or one for the name if not anchored.
	parts                         []string
	anchored, negated, folderOnly bool
}

// With returns r and the rules in file, if it has any.
func (r *Rules) With(file, cut, above string) *Rules {
	data, _ := safefile.Read(file) // as for git, a file that cannot be read has no rules
	return r.withText(file, data, cut, above)
}

func (r *Rules) withText(file string, data []byte, cut, above string) *Rules {
	set := &Rules{outer: r, cut: cut, above: above, sum: xxhash.Sum64(fmt.Appendln(data, r.Digest(), cut, above))}
	for line := range strings.SplitSeq(textfile.Read(data), "\n") {
		if trimmed := strings.TrimRight(line, " \r"); strings.HasSuffix(trimmed, `\`) {
			line = trimmed + " "
		} else {
			line = trimmed
		}
		if line == "" || line[0] == '#' {
			continue
		}
		one := Rule{File: file, Text: line}
		line, one.negated = strings.CutPrefix(line, "!")
		line, one.folderOnly = strings.CutSuffix(line, "/")
		one.anchored = strings.Contains(line, "/")
		one.parts = strings.Split(strings.TrimPrefix(strings.ReplaceAll(line, "[!", "[^"), "/"), "/")
		if last := len(one.parts) - 1; one.anchored && one.parts[last] == "**" {
			one.parts = slices.Insert(one.parts, last, "*") // what is inside, not the folder itself
		}
		set.rules = append(set.rules, one)
	}
	if set.rules == nil {
		return r
	}
	return set
}

// Inherited returns the rules that reach root from outside it. excludesFile is the user's own ignore file.
func Inherited(root, excludesFile string) (rules *Rules) {
	top := git.WorkTree(root)
	if top == "" {
		return nil
	}
	way := func(from string) string {
		if rel, _ := filepath.Rel(from, root); rel != "." {
			return filepath.ToSlash(rel) + "/"
		}
		return ""
	}
	rules = ofRepository(top, excludesFile, "", way(top))
	for dir := top; way(dir) != ""; {
		rules = rules.With(filepath.Join(dir, FileName), "", way(dir))
		next, _, _ := strings.Cut(way(dir), "/")
		dir = filepath.Join(dir, next)
	}
	// A root of which everything is ignored, as in a home folder under git, is a tree of its own.
	if root != top && rules.Match("any", "any", false) != nil {
		return nil
	}
	return rules
}

// ofRepository returns the rules that a repository has before any of its folders adds to them.
func ofRepository(top, excludesFile, cut, above string) (rules *Rules) {
	return rules.With(excludesFile, cut, above).With(filepath.Join(git.CommonDir(top), "info", "exclude"), cut, above)
}

// Match returns the rule by which git ignores the file or folder at rel, or nil, given that it ignores no folder above.
func (r *Rules) Match(rel, name string, isFolder bool) *Rule {
	for ; r != nil; r = r.outer {
		var parts []string
		for i := len(r.rules) - 1; i >= 0; i-- {
			one := &r.rules[i]
			if one.folderOnly && !isFolder {
				continue
			}
			if one.anchored && parts == nil {
				parts = strings.Split(r.above+rel[len(r.cut):], "/")
			}
			if one.anchored && matchParts(one.parts, parts) || !one.anchored && matchName(one.parts[0], name) {
				if one.negated {
					return nil
				}
				return one
			}
		}
	}
	return nil
}

// matchParts goes back only to the last "**", which keeps its time quadratic at worst.
func matchParts(patterns, names []string) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(names) {
		switch {
		case p < len(patterns) && patterns[p] == "**":
			star, resume, p = p, n, p+1
		case p < len(patterns) && matchName(patterns[p], names[n]):
			p, n = p+1, n+1
		case star >= 0:
			resume++
			p, n = star+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(patterns[p:], func(pattern string) bool { return pattern != "**" })
}

func matchName(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a malformed rule matches nothing
	return matched
}
