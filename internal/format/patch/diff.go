package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"fieldnotes/internal/text/textfile"
)

// Diff is a unified diff, with LF line ends.
type Diff struct {
	files    []*gitdiff.File
	preamble string
	crlf     bool
	git      bool
	// prefixed says that the parser has taken git's a/ and b/ off the paths.
	prefixed bool
}

// ParseDiff reads a diff from git, quilt or diff -u. It refuses one of which a part would be lost.
func ParseDiff(data []byte) (*Diff, error) {
	whole := newFile(data)
	lines := splitLines(strings.TrimSuffix(whole.text, "\n") + "\n")
	d := &Diff{crlf: whole.crlf, git: slices.ContainsFunc(lines, isGitHeader)}
	d.prefixed = !addPrefixes(lines) && d.git
	var err error
	if d.files, d.preamble, err = gitdiff.Parse(strings.NewReader(strings.Join(lines, ""))); err != nil {
		return nil, fmt.Errorf("%s; make the diff again with `git diff` or `diff -u`", strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if err := d.accountFor(lines); err != nil {
		return nil, err
	}
	if len(d.files) == 0 && strings.Contains(whole.text, "\x1b[") {
		return nil, errors.New("it has colour codes; make the diff again with --no-color")
	}
	if len(d.files) == 0 {
		return nil, errors.New("it holds no unified diff; make one with `git diff` or `diff -u OLD NEW`")
	}
	for _, hunk := range d.hunks() {
		for i, line := range hunk.Lines {
			hunk.Lines[i].Line = textfile.Clean(strings.TrimPrefix(line.Line, textfile.Mark))
		}
	}
	return d, nil
}

func isGitHeader(line string) bool { return strings.HasPrefix(line, "diff --git ") }

// addPrefixes mends the headers of `git diff --no-prefix`, whose first folder the parser would drop.
func addPrefixes(lines []string) (added bool) {
	name := ""
	for i, line := range lines {
		switch {
		case isGitHeader(line):
			names := strings.TrimSpace(strings.TrimPrefix(line, "diff --git "))
			if name = names[:len(names)/2]; names == name+" "+name {
				lines[i], added = "diff --git a/"+name+" b/"+name+"\n", true
			} else {
				name = ""
			}
		case strings.HasPrefix(line, "@@"):
			name = ""
		case name != "" && (strings.HasPrefix(line, "--- "+name) || strings.HasPrefix(line, "+++ "+name)):
			lines[i] = line[:len("--- ")] + "a/" + line[len("--- "):]
		}
	}
	return added
}

func (d *Diff) hunks() []*gitdiff.TextFragment {
	var all []*gitdiff.TextFragment
	for _, f := range d.files {
		all = append(all, f.TextFragments...)
	}
	return all
}

// accountFor looks for changes that the parser passes over as if they were comments.
func (d *Diff) accountFor(lines []string) error {
	hunks := d.hunks()
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		switch {
		case strings.HasPrefix(lines[i], "Binary files ") && strings.HasSuffix(line, " differ") && !d.git:
			return fmt.Errorf("line %d: %s, and a binary file has no lines to look for; leave it out of the diff", i+1, line)
		case strings.HasPrefix(lines[i], "Only in ") && strings.Contains(line, ": "):
			return fmt.Errorf("line %d: %q, without that file's text; make the diff with `diff -ruN`, or remove the line", i+1, line)
		case !strings.HasPrefix(lines[i], "@@"):
			continue
		case len(hunks) == 0 || !strings.HasPrefix(line, fmt.Sprintf("@@ -%d", hunks[0].OldPosition)):
			return fmt.Errorf("line %d: this hunk cannot be understood; make the diff again with `git diff` or `diff -u`", i+1)
		}
		for left := len(hunks[0].Lines); i+1 < len(lines) && (left > 0 || lines[i+1][0] == '\\'); i++ {
			if lines[i+1][0] != '\\' {
				left--
			}
		}
		hunks = hunks[1:]
		for next := i + 1; next < len(lines) && strings.ContainsAny(lines[next][:1], " +-"); next++ {
			if rest := strings.TrimSpace(lines[next]); rest == "--" || rest == "---" || strings.HasPrefix(rest, "--- ") {
				break
			}
			if lines[next][0] != ' ' {
				return fmt.Errorf("line %d: the hunk is longer than its header says; make the diff again", next+1)
			}
		}
	}
	return nil
}

// placed is a file of a diff, with its paths in a tree. One is empty if the file is added or deleted.
type placed struct {
	*gitdiff.File
	from, to string
}

func (p placed) name() string { return cmp.Or(p.to, p.from) }

// place returns the diff's files by their paths in tree, and how many leading folders that drops.
func (d *Diff) place(tree *Tree) (files []placed, strip int, err error) {
	strip = d.bestStrip(tree)
	seen := map[string]bool{}
	for _, f := range d.files {
		p := placed{File: f}
		if !f.IsNew {
			p.from, err = stripPath(f.OldName, strip)
		}
		if !f.IsDelete && err == nil {
			p.to, err = stripPath(f.NewName, strip)
		}
		if err != nil {
			return nil, 0, err
		}
		if seen[p.name()] {
			return nil, 0, fmt.Errorf("%s is changed twice; give one diff from the first state to the last", p.name())
		}
		files, seen[p.name()] = append(files, p), true
	}
	return files, strip, nil
}

func stripPath(name string, strip int) (string, error) {
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	if strip >= len(parts) || slices.Contains(parts, "..") {
		return CleanPath(name)
	}
	return CleanPath(strings.Join(parts[strip:], "/"))
}

// bestStrip drops the fewest folders with which the changed files are found. Added files
// have no say, and a deleted one only by its text: a namesake proves nothing.
func (d *Diff) bestStrip(tree *Tree) int {
	const deepest = 32
	best, most := 0, 0
	if first := cmp.Or(d.files[0].NewName, d.files[0].OldName); !d.git && hasWrapper(first, tree) {
		best = 1
	}
	count := func(strip int) (found int) {
		for _, f := range d.files {
			name, err := stripPath(f.OldName, strip)
			if err != nil || f.IsNew || tree.file(name).gone {
				continue
			}
			if text := tree.file(name).text; !f.IsDelete || (text != "" && text == strings.Join(placed{File: f}.whole(false), "")) {
				found++
			}
		}
		return found
	}
	most = count(best)
	for strip := 0; strip < deepest && (!d.git || most == 0); strip++ {
		if found := count(strip); found > most {
			best, most = strip, found
		}
	}
	return best
}

// hasWrapper reports whether a path starts with a folder, such as b/ or new/, that is not the tree's own.
func hasWrapper(name string, tree *Tree) bool {
	top, _, nested := strings.Cut(name, "/")
	top, err := CleanPath(top)
	return nested && err == nil && (top == "a" || top == "b" || tree.file(top).gone)
}
