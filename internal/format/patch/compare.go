package patch

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"
)

// hunksBetween returns the hunks, as text, that turn old into now.
func hunksBetween(old, now []byte) []byte {
	_, hunks, _ := bytes.Cut(diff.Diff("old", old, "new", now), []byte("+++ new\n"))
	return hunks
}

// difference is a run of items that two lists do not share.
type difference struct{ before, after window }

func differences(old, now []string) (found []difference) {
	// What the two share at either end need not be compared.
	shared := 0
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		old, now, shared = old[1:], now[1:], shared+1
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	asLines := func(items []string) (text []byte) {
		for _, item := range items {
			text = append(strconv.AppendQuote(text, item), '\n')
		}
		return text
	}
	files, _, _ := gitdiff.Parse(bytes.NewReader(diff.Diff("f", asLines(old), "f", asLines(now)))) // just written
	for _, f := range files {
		for _, hunk := range f.TextFragments {
			var l layout
			l.add(hunk.Lines, 1)
			before := shared + int(hunk.OldPosition-min(1, hunk.OldLines))
			after := shared + int(hunk.NewPosition-min(1, hunk.NewLines))
			for _, s := range l.stretches {
				run := difference{window{before, before + len(s.before)}, window{after, after + len(s.after)}}
				if s.hunk > 0 {
					found = append(found, run)
				}
				before, after = run.before.end, run.after.end
			}
		}
	}
	return found
}

// distance counts the lines in which two files differ.
func distance(a, b *file) (count int) {
	for _, run := range differences(splitLines(a.text), splitLines(b.text)) {
		count += run.before.end - run.before.start + run.after.end - run.after.start
	}
	return count
}

// Between returns, in git's form, the diff of a file from one tree to another, or nil if its text
// is the same. Line ends alone make no difference.
func Between(old, now *Tree, name string) ([]byte, error) {
	from, to := old.file(name), now.file(name)
	for _, f := range []*file{from, to} {
		if f.err != nil {
			return nil, fmt.Errorf("%s: %w", name, f.err)
		}
	}
	if from.gone == to.gone && from.text == to.text {
		return nil, nil
	}
	mode := func(t *Tree) string {
		if executable, _ := t.executable(name); executable { // a system without modes has none to keep
			return "100755"
		}
		return "100644"
	}
	a, b := quoted("a/"+name), quoted("b/"+name)
	header := "diff --git " + a + " " + b + "\n"
	switch {
	case from.gone:
		header, a = header+"new file mode "+mode(now)+"\n", "/dev/null"
	case to.gone:
		header, b = header+"deleted file mode "+mode(old)+"\n", "/dev/null"
	case mode(old) != mode(now):
		header += "old mode " + mode(old) + "\nnew mode " + mode(now) + "\n"
	}
	if bytes.IndexByte(from.data, 0) >= 0 || bytes.IndexByte(to.data, 0) >= 0 {
		return fmt.Appendf(nil, "%sBinary files %s and %s differ\n", header, a, b), nil
	}
	hunks := hunksBetween(withLineEndsOf(to.data, from.data), to.data)
	if len(hunks) == 0 {
		return []byte(header), nil
	}
	return fmt.Appendf(nil, "%s--- %s\n+++ %s\n%s", header, a, b, hunks), nil
}

func quoted(name string) string {
	if strings.ContainsAny(name, ` "`) {
		return `"` + strings.ReplaceAll(name, `"`, `\"`) + `"`
	}
	return name
}

// withLineEndsOf gives data the line ends of model, if each has only one kind.
func withLineEndsOf(model, data []byte) []byte {
	lf, crlf := []byte("\n"), []byte("\r\n")
	only := func(text []byte) (onlyLF, onlyCRLF bool) {
		lines, withCR := bytes.Count(text, lf), bytes.Count(text, crlf)
		return lines > 0 && withCR == 0, lines > 0 && withCR == lines
	}
	wantLF, wantCRLF := only(model)
	switch hasLF, hasCRLF := only(data); {
	case wantLF && hasCRLF:
		return bytes.ReplaceAll(data, crlf, lf)
	case wantCRLF && hasLF:
		return bytes.ReplaceAll(data, lf, crlf)
	}
	return data
}
