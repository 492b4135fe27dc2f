package snapshot

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/git"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/textfile"
)

// ruleSet is one .gitignore file, on top of those above it. They are read here, not by git, so
// that one walk does all the work and the answer is the same where git is not installed.
type ruleSet struct {
	outer *ruleSet
	// A path below the root is relative to this file's folder once cut is taken from its front
	// and above put there.
	cut, above string
	rules      []rule
	// sum digests these rules and the outer ones.
	sum uint64
}

func (r *ruleSet) digest() uint64 {
	if r == nil {
		return 0
	}
	return r.sum
}

type rule struct {
	// parts has one pattern for each folder of the path, or one for the name if not anchored.
	parts                         []string
	anchored, negated, folderOnly bool
}

// with returns r and the rules in file, if it has any.
func (r *ruleSet) with(file, cut, above string) *ruleSet {
	data, _ := safefile.Read(file) // as for git, a file that cannot be read has no rules
	return r.withText(data, cut, above)
}

func (r *ruleSet) withText(data []byte, cut, above string) *ruleSet {
	set := &ruleSet{outer: r, cut: cut, above: above, sum: xxhash.Sum64(fmt.Appendln(data, r.digest(), cut, above))}
	for line := range strings.SplitSeq(textfile.Read(data), "\n") {
		if trimmed := strings.TrimRight(line, " \r"); strings.HasSuffix(trimmed, `\`) {
			line = trimmed + " "
		} else {
			line = trimmed
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var one rule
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

// inheritedRules are those that reach the root from outside it.
func inheritedRules(root string, facts gitFacts) (rules *ruleSet) {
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
	rules = rules.with(facts.excludesFile, "", way(top)).with(filepath.Join(commonDir(top), "info", "exclude"), "", way(top))
	for dir := top; way(dir) != ""; {
		rules = rules.with(filepath.Join(dir, ".gitignore"), "", way(dir))
		next, _, _ := strings.Cut(way(dir), "/")
		dir = filepath.Join(dir, next)
	}
	// A root of which everything is ignored, as in a home folder under git, is a tree of its own.
	if root != top && rules.ignore("any", "any", false) {
		return nil
	}
	return rules
}

func (w *walker) rulesIn(rel string, entries []fs.DirEntry, rules *ruleSet) *ruleSet {
	for _, item := range entries {
		if item.Name() == ".gitignore" && item.Type().IsRegular() {
			return rules.with(w.abs(join(rel, ".gitignore")), join(rel, ""), "")
		}
	}
	return rules
}

// ignore reports whether git ignores the file or folder at rel, given that it ignores no folder above.
func (r *ruleSet) ignore(rel, name string, isFolder bool) bool {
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
				return !one.negated
			}
		}
	}
	return false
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
