package patch

import (
	"bytes"
	"crypto/sha256"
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
	git      bool
	// raw holds each hunk's lines byte for byte, which is how they are written to a file.
	raw map[*gitdiff.TextFragment][]string
	// sum identifies the diff's text.
	sum string
	// strip is how many leading folders the paths lose, once that is settled.
	strip *int
	// shift moves its paths to another copy of its package.
	shift Shift
	// known is the side that every tree is taken to have.
	known knownState
	// bases holds, by path, the text of the files that the diff was made on.
	bases map[string][]byte
}

// ParseDiff reads a diff from git, quilt or diff -u. It refuses one of which a part would be lost.
func ParseDiff(data []byte) (*Diff, error) {
	whole := newFile(data)
	lines := splitLines(strings.TrimSuffix(whole.text, "\n") + "\n")
	d := &Diff{git: slices.ContainsFunc(lines, isGitHeader), raw: map[*gitdiff.TextFragment][]string{}}
	d.sum = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, ""))))
	raw := splitLines(strings.TrimSuffix(string(textfile.Unmarked(data)), "\n") + "\n")
	if len(raw) != len(lines) || bytes.IndexByte(data, 0) >= 0 { // saved as UTF-16, or with lone CRs
		raw = lines
	}
	addPrefixes(lines)
	var err error
	if d.files, d.preamble, err = gitdiff.Parse(strings.NewReader(strings.Join(lines, ""))); err != nil {
		return nil, fmt.Errorf("%s; make the diff again with `git diff` or `diff -u`", strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if err := d.accountFor(lines, raw); err != nil {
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

// startsMessage is true of a commit's first line in `git log` and in a mailbox.
func startsMessage(line string) bool {
	return strings.HasPrefix(line, "commit ") || strings.HasPrefix(line, "From ")
}

func isIndentedHunk(line string) bool {
	rest := strings.TrimLeft(line, " \t>")
	return rest != line && strings.HasPrefix(rest, "@@ -")
}

// addPrefixes mends the headers of `git diff --no-prefix`, whose first folder the parser would drop.
func addPrefixes(lines []string) {
	name := ""
	for i, line := range lines {
		switch {
		case isGitHeader(line):
			names := strings.TrimSpace(strings.TrimPrefix(line, "diff --git "))
			name = names[:len(names)/2]
			if names == name+" "+name {
				lines[i] = "diff --git a/" + name + " b/" + name + "\n"
			} else {
				name = ""
			}
		case strings.HasPrefix(line, "@@"):
			name = ""
		case name != "" && (strings.HasPrefix(line, "--- "+name) || strings.HasPrefix(line, "+++ "+name)):
			lines[i] = line[:len("--- ")] + "a/" + line[len("--- "):]
		}
	}
}

func (d *Diff) hunks() []*gitdiff.TextFragment {
	var all []*gitdiff.TextFragment
	for _, f := range d.files {
		all = append(all, f.TextFragments...)
	}
	return all
}

// accountFor looks for changes that the parser passes over as if they were comments. On the way
// it takes each hunk's bytes from raw, which has the same lines as they were saved.
func (d *Diff) accountFor(lines, raw []string) error {
	hunks := d.hunks()
	inMessage := len(d.files) > 0 // where another diff may be quoted
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		inMessage = startsMessage(lines[i]) && len(d.files) > 0 ||
			inMessage && !isGitHeader(lines[i]) && !strings.HasPrefix(lines[i], "@@")
		switch {
		case !inMessage && isIndentedHunk(lines[i]):
			indent, _, _ := strings.Cut(lines[i], "@@")
			return fmt.Errorf("line %d: this hunk is indented or quoted, as in a mail or in Markdown; "+
				"take the %q off the start of the diff's lines", i+1, indent)
		case strings.HasPrefix(lines[i], "Binary files ") && strings.HasSuffix(line, " differ") && !d.git:
			return fmt.Errorf("line %d: %s, and a binary file has no lines to look for; leave it out of the diff", i+1, line)
		case strings.HasPrefix(lines[i], "Only in ") && strings.Contains(line, ": "):
			return fmt.Errorf("line %d: %q, without that file's text; make the diff with `diff -ruN`, or remove the line", i+1, line)
		case !strings.HasPrefix(lines[i], "@@"):
			continue
		case len(hunks) == 0 || !strings.HasPrefix(line, fmt.Sprintf("@@ -%d", hunks[0].OldPosition)):
			return fmt.Errorf("line %d: this hunk cannot be understood; make the diff again with `git diff` or `diff -u`", i+1)
		}
		savedWithCRLF := strings.HasSuffix(raw[i], "\r\n")
		for left := len(hunks[0].Lines); i+1 < len(lines) && (left > 0 || lines[i+1][0] == '\\'); i++ {
			if lines[i+1][0] != '\\' {
				d.keepRaw(hunks[0], raw[i+1], savedWithCRLF)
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

// keepRaw adds the hunk's next line, without its mark and the CR that an editor gave the whole diff.
func (d *Diff) keepRaw(hunk *gitdiff.TextFragment, line string, savedWithCRLF bool) {
	if savedWithCRLF {
		line = strings.Replace(line, "\r\n", "\n", 1)
	}
	if strings.ContainsAny(line[:1], " +-") { // a blank line may have lost its space
		line = line[1:]
	}
	if !strings.HasSuffix(hunk.Lines[len(d.raw[hunk])].Line, "\n") {
		line = strings.TrimSuffix(line, "\n")
	}
	d.raw[hunk] = append(d.raw[hunk], line)
}
