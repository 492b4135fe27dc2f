// Package gitignore tells which files git ignores, from the ignore files alone.
package gitignore

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/gitdir"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
)

const fileName = ".gitignore"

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
	// glob is for the whole path if it is anchored, and else for the name.
	glob                          string
	anchored, negated, folderOnly bool
}

// WithFolder returns r and the rules of a folder, whose path below the root is cut. As for git, an ignore file that
// is a link has none.
func (r *Rules) WithFolder(dir, cut string) *Rules {
	file := filepath.Join(dir, fileName)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return r
	}
	return r.with(file, cut, "")
}

// with returns r and the rules in file, if it has any.
func (r *Rules) with(file, cut, above string) *Rules {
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
		one.glob = globOf(strings.TrimPrefix(line, "/"))
		set.rules = append(set.rules, one)
	}
	if set.rules == nil {
		return r
	}
	return set
}

// globOf rewrites a rule where git and doublestar differ: braces are plain text, and a/** is not the folder a itself.
func globOf(rule string) string {
	var glob strings.Builder
	for i := 0; i < len(rule); i++ {
		if rule[i] == '\\' && i+1 < len(rule) {
			glob.WriteByte(rule[i])
			i++
		} else if rule[i] == '{' || rule[i] == '}' {
			glob.WriteByte('\\')
		}
		glob.WriteByte(rule[i])
	}
	if strings.HasSuffix(rule, "/**") {
		glob.WriteString("/*")
	}
	return glob.String()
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
		rules = rules.with(filepath.Join(dir, fileName), "", way(dir))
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
	return rules.with(excludesFile, cut, above).with(filepath.Join(gitdir.Common(top), "info", "exclude"), cut, above)
}

// Match returns the rule by which git ignores the file or folder at rel, or nil, given that it ignores no folder above.
func (r *Rules) Match(rel, name string, isFolder bool) *Rule {
	for ; r != nil; r = r.outer {
		whole := r.above + rel[len(r.cut):]
		for i := len(r.rules) - 1; i >= 0; i-- {
			one, subject := &r.rules[i], name
			if one.anchored {
				subject = whole
			}
			if one.folderOnly && !isFolder || !doublestar.MatchUnvalidated(one.glob, subject) {
				continue
			}
			if one.negated {
				return nil
			}
			return one
		}
	}
	return nil
}
