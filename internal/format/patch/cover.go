package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Cover knows which edits of a tree the registered patches account for.
type Cover struct {
	rules map[string][]Rule
	// changed holds the file and the text of each line that the kept diffs add or remove.
	changed map[[2]string]bool
}

// NewCover returns a Cover that accounts for nothing yet.
func NewCover() Cover { return Cover{map[string][]Rule{}, map[[2]string]bool{}} }

// Add takes in a patch of tree; kept is its diff, or nil.
func (c Cover) Add(tree *Tree, checks Checks, kept *Diff) {
	var files []placed
	if kept != nil {
		files, _ = kept.place(tree) // without it, the signs have to do
	}
	for _, p := range files {
		for _, hunk := range p.TextFragments {
			for _, line := range changedLines(hunk) {
				c.changed[[2]string{p.name(), line}] = true
			}
		}
	}
	for _, rule := range checks.Targets() {
		if len(files) > 0 {
			rule.Contains, rule.NotContains = nil, nil // the diff is more precise
		}
		c.rules[rule.File] = append(c.rules[rule.File], rule)
	}
}

// Targets reports whether any patch has signs for the file.
func (c Cover) Targets(name string) bool { return len(c.rules[name]) > 0 }

// Beyond returns, by file, the first line of each hunk that no patch accounts for. The paths in
// edits must be relative to the tree.
func (c Cover) Beyond(edits *Diff) map[string][]int {
	beyond := map[string][]int{}
	for _, f := range edits.files {
		name := cmp.Or(f.NewName, f.OldName)
		for _, hunk := range f.TextFragments {
			if !f.IsNew && !f.IsDelete && !c.covers(name, changedLines(hunk)) {
				beyond[name] = append(beyond[name], int(hunk.NewPosition+hunk.LeadingContext))
			}
		}
	}
	return beyond
}

func (c Cover) covers(name string, lines []string) bool {
	known := func(line string) bool { return c.changed[[2]string{name, line}] || weight(line) == 0 }
	rest := slices.DeleteFunc(lines, known)
	text := strings.Join(rest, "\n")
	for _, rule := range c.rules[name] {
		for _, sign := range slices.Concat(rule.Contains, rule.NotContains) {
			if slices.ContainsFunc(Lines.keys(splitLines(sign)), func(part string) bool { return weight(part) > 0 && strings.Contains(text, part) }) {
				return true
			}
		}
	}
	return len(rest) == 0
}

func changedLines(hunk *gitdiff.TextFragment) []string {
	var lines []string
	for _, line := range hunk.Lines {
		if line.Op != gitdiff.OpContext {
			lines = append(lines, strings.TrimSpace(line.Line))
		}
	}
	return lines
}
