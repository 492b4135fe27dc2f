package patch

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"fieldnotes/internal/text/textfile"
)

// rewrite returns f with every hunk applied, or with every hunk taken out. Loose says that a hunk
// fitted only with less context.
func (d *Diff) rewrite(f *file, p placed, apply bool) (data []byte, loose bool, err error) {
	l, err := layOut(f, p)
	if err != nil {
		return nil, false, err
	}
	data, err = d.turn(f, p, l, func(hunk int) bool { return l.hunks[hunk].applied != apply })
	return data, l.fuzzy > 0, err
}

// turn returns f with the picked hunks changed to the side that f does not have. Every other byte stays.
func (d *Diff) turn(f *file, p placed, l layout, picks func(hunk int) bool) ([]byte, error) {
	text, marked := strings.CutPrefix(string(f.data), textfile.Mark)
	have := splitLines(text)
	if len(have) != len(f.index(Exact).keys) || bytes.IndexByte(f.data, 0) >= 0 {
		return nil, errors.New("it is not plain text with LF or CRLF line ends")
	}
	var out []string
	done := 0
	for i, hunk := range l.hunks {
		if !picks(i) {
			continue
		}
		if hunk.guessed {
			return nil, fmt.Errorf("hunk %d has lost some of its context, and the rest fits in several places", i+1)
		}
		raw := d.raw[p.TextFragments[i]][hunk.lead:]
		if hunk.start == 0 {
			marked = hunk.keepsMark(raw, marked)
		}
		lines, err := hunk.otherSide(raw, have[hunk.start:hunk.end], textfile.LineEnd(text))
		if err != nil {
			return nil, fmt.Errorf("hunk %d: %w", i+1, err)
		}
		out, done = append(append(out, have[done:hunk.start]...), lines...), hunk.end
	}
	out = append(out, have[done:]...)
	if at := slices.IndexFunc(out, lacksLineEnd); at >= 0 && at < len(out)-1 {
		return nil, errors.New("the diff is for the end of the file, and the file now ends differently")
	}
	if marked {
		out = slices.Insert(out, 0, textfile.Mark)
	}
	return []byte(strings.Join(out, "")), nil
}

func lacksLineEnd(line string) bool { return !strings.HasSuffix(line, "\n") }

// isIn reports whether the file has a line of the hunk now.
func (h fitted) isIn(line gitdiff.Line) bool {
	return (h.applied && line.New()) || (!h.applied && line.Old())
}

// keepsMark says whether the file starts with a byte order mark once the hunk is turned.
func (h fitted) keepsMark(raw []string, marked bool) bool {
	var goes, comes bool
	for i, line := range h.lines {
		if line.Op != gitdiff.OpContext && strings.HasPrefix(raw[i], textfile.Mark) {
			goes, comes = goes || h.isIn(line), comes || !h.isIn(line)
		}
	}
	return (marked && goes == comes) || (comes && !goes)
}

// otherSide returns what replaces the lines that the file has. New lines are written as the diff
// has them if the old ones match it byte for byte, and otherwise with the file's own line end.
func (h fitted) otherSide(raw, have []string, lineEnd string) ([]string, error) {
	bare := func(line string) string { return strings.TrimRight(strings.TrimPrefix(line, textfile.Mark), "\r\n") }
	verbatim, at := slices.ContainsFunc(have, func(line string) bool { return !lacksLineEnd(line) }), 0
	for i, line := range h.lines {
		if !h.isIn(line) {
			continue
		}
		if bare(raw[i]) != bare(have[at]) {
			return nil, errors.New("the file and the diff are in different encodings")
		}
		verbatim = verbatim && (lacksLineEnd(have[at]) || textfile.LineEnd(raw[i]) == textfile.LineEnd(have[at]))
		at++
	}
	var out []string
	for i, line := range h.lines {
		text := raw[i]
		if h.start == 0 && len(out) == 0 {
			text = strings.TrimPrefix(text, textfile.Mark)
		}
		switch {
		case line.Op == gitdiff.OpContext:
			out, have = append(out, have[0]), have[1:]
		case h.isIn(line):
			have = have[1:]
		case lacksLineEnd(line.Line):
			out = append(out, strings.TrimSuffix(text, "\n"))
		case verbatim || (h.start == h.end && lineEnd == "\n" && h.start == 0):
			out = append(out, text)
		default:
			out = append(out, strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")+lineEnd)
		}
	}
	return out, nil
}

// content returns the bytes of a file that the diff adds or deletes.
func (d *Diff) content(p placed) []byte {
	var lines []string
	for _, hunk := range p.TextFragments {
		lines = append(lines, d.raw[hunk]...)
	}
	return []byte(strings.Join(lines, ""))
}
