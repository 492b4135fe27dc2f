package patch

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"fieldnotes/internal/text/textfile"
)

// Stage is one diff of a series, and a tree on which its signs can be derived.
type Stage struct {
	Diff *Diff
	Tree *Tree
}

// Stages finds, for each diff of a series, the tree as it is just before that diff. The given tree
// may have all of the series, none of it, or its first part.
func Stages(series []*Diff, tree *Tree) []Stage {
	stages := make([]Stage, len(series))
	counts := []int{len(series), 0}
	for count := len(series) - 1; count > 0; count-- {
		counts = append(counts, count)
	}
	for _, count := range counts {
		if stagesAround(count, series, tree, stages) {
			return stages
		}
	}
	// The diffs are no whole series, so each has to tell by itself whether it is in the tree.
	for _, d := range slices.Backward(series) {
		tree = d.Revert(tree, neverMerge).Tree
	}
	for i, d := range series {
		stages[i], tree = Stage{d, tree}, d.Apply(tree, neverMerge).Tree
	}
	return stages
}

func (d *Diff) assuming(state knownState) *Diff {
	known := *d
	known.known = state
	return &known
}

// stagesAround fills stages, and reports whether the tree has just the first count diffs.
func stagesAround(count int, series []*Diff, tree *Tree, stages []Stage) bool {
	// Where the text alone shows the other side, both fit, and the assumed one is a coincidence.
	moves := func(out, unassumed Outcome) bool {
		return out.Files != nil && out.Clashes == nil && (unassumed.Files != nil || unassumed.Clashes != nil)
	}
	below, above := tree, tree
	for i, d := range slices.Backward(series[:count]) {
		stages[i] = Stage{d.assuming(patchedState), below}
		out := stages[i].Diff.Revert(below, neverMerge)
		below = out.Tree
		if !moves(out, d.Revert(stages[i].Tree, neverMerge)) {
			return false
		}
	}
	for i := count; i < len(series); i++ {
		stages[i] = Stage{series[i].assuming(unpatchedState), above}
		out := stages[i].Diff.Apply(above, neverMerge)
		above = out.Tree
		if !moves(out, series[i].Apply(stages[i].Tree, neverMerge)) {
			return false
		}
	}
	return true
}

// Squash returns one diff that does to tree what a series does, under the first diff's header.
func Squash(series []*Diff, tree *Tree) ([]byte, error) {
	stages := Stages(series, tree)
	old := stages[0].Diff.Revert(stages[0].Tree, neverMerge).Tree
	now := old
	var names []string
	for i, d := range series {
		out := d.assuming(unpatchedState).Apply(now, neverMerge)
		if out.Clashes != nil {
			return nil, fmt.Errorf("commit %d does not fit %s: %s", i+1, out.Clashes[0].File, out.Clashes[0].Why)
		}
		now, names = out.Tree, append(names, out.Files...)
	}
	preamble, _, _ := strings.Cut(series[0].preamble, "\n---\n") // the rest counts the first commit's lines
	squashed := []byte(strings.TrimRight(preamble, "\n") + "\n\n")
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		part, err := Between(old, now, name)
		if err != nil {
			return nil, err
		}
		squashed = append(squashed, part...)
	}
	return squashed, nil
}

// Listed is one patch of a quilt series.
type Listed struct {
	Name string
	// Reversed is its option -R. The others are not needed.
	Reversed bool
}

// ParseSeries returns the patches that a quilt series file lists.
func ParseSeries(text string) (listed []Listed) {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		if len(words) > 0 {
			listed = append(listed, Listed{words[0], slices.Contains(words[1:], "-R")})
		}
	}
	return listed
}

// Applicable undoes what keeps git apply from reading a diff that was pasted, or saved by PowerShell
// or an old editor. The bytes of any other stay as they are.
func Applicable(diff []byte) []byte {
	isWide := bytes.IndexByte(diff[:min(len(diff), 2)], 0) >= 0
	if isWide || !bytes.Equal(textfile.Unmarked(diff), diff) || !bytes.Contains(diff, []byte("\n")) {
		diff = []byte(textfile.Read(diff))
	}
	if !bytes.HasSuffix(diff, []byte("\n")) {
		return append(slices.Clip(diff), '\n')
	}
	return diff
}

var messageStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^From \S+ +\w{3} \w{3} +\d+ [\d:]+ \d{4} *\r?$`)
})

var coverLetter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^Subject: \[[^]]* 0+/\d+\]`)
})

// IsCoverLetter reports whether a message only introduces a series.
func IsCoverLetter(message []byte) bool { return coverLetter().Match(message) }

// Messages cuts a mailbox into its messages. Any other text is one message.
func Messages(data []byte) (messages [][]byte) {
	starts := messageStart().FindAllIndex(data, -1)
	done := 0
	for i, start := range starts {
		// What stands above the first is a message too if it has a hunk, though it has lost its first line.
		if i > 0 || bytes.Contains(data[:start[0]], []byte("\n@@ -")) {
			messages, done = append(messages, data[done:start[0]]), start[0]
		}
	}
	return append(messages, data[done:])
}

// withoutSavedCRs drops the CRs that an editor or git gave a diff, and keeps those of the patched file.
func withoutSavedCRs(diff string) string {
	var out strings.Builder
	saved := true
	for line := range strings.Lines(diff) {
		if isGitHeader(line) || strings.HasPrefix(line, "@@") {
			saved = isGitHeader(line) || strings.HasSuffix(line, "\r\n")
		}
		if saved {
			line = strings.Replace(line, "\r\n", "\n", 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// Below returns a diff in git's form with every path moved into a folder.
func Below(folder string, data []byte) ([]byte, error) {
	return withPaths(data, func(name string) string { return folder + "/" + name })
}

// Diff returns the text of a diff as it is for the other copy.
func (s Shift) Diff(data []byte) ([]byte, error) { return withPaths(data, s.Path) }

func withPaths(data []byte, change func(name string) string) ([]byte, error) {
	files, preamble, err := gitdiff.Parse(strings.NewReader(withoutSavedCRs(string(Applicable(data)))))
	moved := []byte(preamble)
	for _, f := range files {
		for _, name := range []*string{&f.OldName, &f.NewName} {
			if *name != "" {
				*name = change(*name)
			}
		}
		moved = append(moved, f.String()...)
	}
	return moved, err
}
